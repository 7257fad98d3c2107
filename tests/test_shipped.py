"""The shipped models, as a user meets them."""

import re
import subprocess
import sys

import pytest

import idiomsmith

pytestmark = pytest.mark.shipped


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Her joke broke the ice.", ["broke the ice"]),
        ("He threw in the towel.", ["threw in the towel"]),
        ("I dropped the ball.", ["dropped the ball"]),
        ("She let the cat out of the bag. He hit the roof.", ["let the cat out of the bag", "hit the roof"]),
        ("The ship broke the ice on the frozen river.", []),
        ("He put a piece of cake on each plate.", []),
        ("The beans were spilled by a clerk who loves gossip.", ["The beans were spilled"]),
        ("The centrepiece of cakes and buns fell over.", []),
        ("Don't worry, I was just pulling Omar's leg.", ["pulling Omar's leg"]),
        ("Don’t worry, I was just pulling Omar’s leg.", ["pulling Omar’s leg"]),
        ("The airline cut far too many corners on safety.", ["cut far too many corners"]),
        ("The old rivals have buried the\r\nhatchet.", ["buried the\r\nhatchet"]),
        ("Here is what they buried\n\nThe hatchet is on page two.", []),
        ("🎉 Zoë spilled the beans about the party.", ["spilled the beans"]),
        ("COUNCIL BITES THE BULLET ON TAXES", ["BITES THE BULLET"]),
        ("It cost an arm and a leg, so Dad hit the roof.", ["cost an arm and a leg", "hit the roof"]),
    ],
)
def test_find(text, expected):
    assert [idiom.text for idiom in idiomsmith.find(text).idioms] == expected


@pytest.mark.parametrize(
    ("verb", "text", "pattern"),
    [
        (
            "simplify",
            "She has thrown in the towel, so we are back to square one.",
            r"She has given up, so we are back .*\.",
        ),
        ("simplify", "We don't see eye to eye on money.", r"We don't agree on money\."),
        ("simplify", "The quiz was a piece of cake.", r"The quiz was (very easy|easy|simple|an easy task)\."),
        ("simplify", "The ferry broke the ice on the lake.", r"The ferry broke the ice on the lake\."),
        ("simplify", "Send  £5,\tthen £6, or I throw in the towel.", r"Send  £5,\tthen £6, or I (?!throw)[a-z ]+\."),
        ("idiomize", "Room 12 is on the second floor.", r"Room 12 is on the second floor\."),
        ("metaphor", "Water [[entered]] the cellar.", r"Water (?!entered)[a-z]+ed the cellar\."),
        ("simplify", "Lunch is at 1 p.m. in hall 2.", r"Lunch is at 1 p\.m\. in hall 2\."),
        ("idiomize", "He visits us [[very rarely]].", r"He visits us once in a blue moon\."),
        ("fill", "I was too tired to go on, so I ___.", r"I was too tired to go on, so I [a-z][a-z' -]+\."),
        ("metaphor", "Snow covered the town.", r"Snow (?!covered)[a-z]+ the town\."),
        ("metaphor", "Anger <V>fills</V> the room.", r"Anger (?!fills)[a-z]+s the room\."),
    ],
)
def test_rewrites(verb, text, pattern):
    assert re.fullmatch(pattern, getattr(idiomsmith, verb)(text).output)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("His rude remarks really ticked me off.", "annoy|angry"), ("She ticked off each name on the list.", "mark")],
)
def test_the_sense_follows_the_sentence(text, meaning):
    assert re.search(meaning, idiomsmith.explain(text).idioms[0].definition)


def test_an_idiom_is_found_by_its_meaning():
    assert "once in a blue moon" in [it.idiom for it in idiomsmith.explain("very rarely", meaning=True).suggestions]


def test_rude_idioms_are_explained_but_never_suggested():
    lexicon = idiomsmith.Idiomsmith().lexicon
    assert idiomsmith.explain("when the shit hits the fan").idioms[0].register == "vulgar"
    edits = [
        *idiomsmith.fill("When the boss finds out, the ___.", top=20).edits,
        *idiomsmith.idiomize("That is when [[serious trouble starts]].", top=20, always=True).edits,
    ]
    assert len(edits) == 2
    assert all(lexicon.get(option.idiom).suggestible for edit in edits for option in (edit, *edit.alternatives))


def test_a_users_entry_works_with_no_training(tmp_path):
    (tmp_path / "mine.toml").write_text(
        '[[idiom]]\nheadword = "polish the penguin"\n[[idiom.sense]]\n'
        'definition = "to reformat slides needlessly"\nsubstitutes = ["reformat the slides", "fuss over slides"]'
    )
    smith = idiomsmith.Idiomsmith(lexicon=tmp_path / "mine.toml")
    text = "She spent Friday polishing the penguin."
    assert smith.find(text).idioms[0].idiom == smith.explain(text).idioms[0].idiom == "polish the penguin"
    assert re.fullmatch(r"She spent Friday (reformatting the|fussing over) slides\.", smith.simplify(text).output)
    assert smith.idiomize("She spent Friday reformatting the slides.").output == text


def test_find_and_explain_load_neither_the_generator_nor_pytorch():
    script = (
        "import sys, idiomsmith; idiomsmith.find('It ticked me off.'); idiomsmith.explain('It ticked me off.');"
        "print({'torch', 'transformers', 'idiomsmith.models.onnx.generator'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "set()\n"
    )


@pytest.mark.parametrize("verb", ["find", "simplify", "idiomize", "metaphor"])
def test_a_batch_on_several_cores_gives_what_single_calls_give(verb, monkeypatch):
    monkeypatch.setenv("IDIOMSMITH_THREADS", "2")
    smith = idiomsmith.Idiomsmith()
    texts = ["She threw in the towel.", "Snow covered the town.", "", "We rarely meet, but he spilled the beans."]
    assert list(smith.batch(verb, texts)) == [getattr(smith, verb)(text) for text in texts]


def test_a_blank_before_a_noun_can_take_a_compound():
    edit = idiomsmith.fill("The hospital has bought ___ equipment, the newest there is.", top=10).edits[0]
    assert "state-of-the-art" in [option.new for option in (edit, *edit.alternatives)]


def test_fill_offers_a_users_idiom_where_it_fits_and_not_elsewhere(tmp_path):
    path = tmp_path / "team.toml"
    path.write_text(
        '[[idiom]]\nheadword = "take a look"\n[[idiom.sense]]\ndefinition = "to look briefly"\nsubstitutes = ["look"]\n'
    )
    smith = idiomsmith.Idiomsmith(lexicon=[path])

    def offered(text):
        edit = smith.fill(text, top=5).edits[0]
        return [option.idiom for option in (edit, *edit.alternatives)]

    assert "take a look" in offered("Let me ___ at your homework.")
    assert "take a look" not in offered("The news came ___ and shocked us all.")


def test_simplify_downloads_under_500_mb():
    smith = idiomsmith.Idiomsmith()
    assert smith.simplify("They don't see eye to eye.").output == "They don't agree."
    assert 0 < sum(hub.size for hub in {part.hub for part in smith.resources.models._loaded}) < 500e6


@pytest.mark.parametrize(
    ("text", "opposites"),
    [("It happens [[very rarely]].", "in no time|hand over fist"), ("The car was [[very expensive]].", "cheap|a song")],
)
def test_opposites_are_no_alternatives(text, opposites):
    (edit,) = idiomsmith.idiomize(text, top=10).edits
    assert not any(re.search(opposites, it.new) for it in (edit, *edit.alternatives))


def test_metaphor_leaves_the_verb_of_an_expression():
    assert idiomsmith.metaphor("We ran out of gas.", min_score=0).edits == ()
    assert idiomsmith.metaphor("We ran to the shop.", min_score=0).edits
