"""`--discover`, and from its findings to a lexicon of one's own."""

import json
from pathlib import Path

PAGE = "We spilled the beans.\n\nMore gnu *shaving* today. `gnu shaving`\n\nGnu shaving again, and a gnu.\n"


def test_discover_adds_words_with_no_idiom(cli, save):
    path = save("a.md", PAGE)
    assert len(cli("check", path).out.splitlines()) == 1
    assert cli("check", "--discover", path).out.splitlines()[1] == "a.md:3:6: gnu shaving: possibly figurative"
    found = json.loads(cli("find", "--discover", "--json", "Gnu shaving, and then we spilled the beans.").out)["idioms"]
    assert [(it["text"], it["idiom"]) for it in found] == [
        ("Gnu shaving", None),
        ("spilled the beans", "spill the beans"),
    ]
    assert cli("find", "--discover", "--min-score", 0.99, "Gnu shaving.").out == ""


def test_a_draft_is_completed_checked_and_used(cli, save):
    save("docs/a.md", PAGE)
    assert cli("lexicon", "draft", "docs", "--output", "team.toml").status == 0
    drafted = Path("team.toml").read_text()
    assert drafted.index("# 2 uses\n# docs/a.md:3: ") < drafted.index('"gnu shaving"') < drafted.index('"gnu"')
    unfinished = cli("lexicon", "check", "team.toml")
    assert (unfinished.status, unfinished.out.count("substitutes")) == (1, 2)

    done = drafted.replace('definition = ""\nsubstitutes = []', 'definition = "side work"\nsubstitutes = ["chores"]', 1)
    save("team.toml", done.replace('definition = ""\nsubstitutes = []', 'definition = "our server"\nterm = true'))
    assert cli("lexicon", "check", "team.toml").status == 0
    found = cli("check", "--discover", "--lexicon", "team.toml", "docs").out
    assert (found.count("gnu shaving: side work"), found.count("gnu")) == (2, 2)
    assert "exists already" in cli("lexicon", "draft", "docs", "--output", "team.toml").err


def test_a_draft_leaves_out_the_rare_and_goes_on_past_a_bad_file(cli, save):
    save("a.md", b"\0\1\x81" * 40)
    ran = cli("lexicon", "draft", "a.md", save("b.md", PAGE), "--min-uses", 2)
    assert (ran.status, ran.out.count("[[idiom]]")) == (2, 1)


def test_check_finds_what_the_schema_cannot(cli, save):
    entry = (
        '[[idiom]]\nheadword = "bury the hatchet"\n[[idiom.sense]]\ndefinition = "to rage"\nsubstitutes = ["rage"]\n'
    )
    ran = cli("lexicon", "check", save("a.toml", f'{entry}{entry}examples = ["He [buried the cat|raged]."]'))
    assert ran.status == 1
    assert all(words in ran.out for words in ("an earlier entry", "no pattern matches", "replaces the built-in"))
