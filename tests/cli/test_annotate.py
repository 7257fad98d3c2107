"""`idiomsmith annotate`, and the other commands on files of strings."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import stubs

from idiomsmith.cli.main import main

OLD = "He spilled the beans."
PO = f'# Café\r\nmsgid "{OLD}"\r\nmsgstr ""\r\n'


@pytest.fixture
def printed(capfdbinary):
    """Runs the command, and gives the bytes of its standard output."""

    def run(*arguments):
        assert main(list(arguments), stubs.NETWORKS) == 0
        return capfdbinary.readouterr().out

    return run


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_every_way_out_gives_the_same_bytes(printed, save, encoding):
    for name in ("a.po", "b.po", "c.po"):
        save(name, PO.encode(encoding))
    shown = printed("annotate", "a.po")
    printed("annotate", "a.po", "--output", "d.po")
    printed("annotate", "b.po", "--write")
    subprocess.run(["git", "apply", "-p0"], input=printed("annotate", "c.po", "--diff"), check=True)
    assert Path("a.po").read_bytes() == PO.encode(encoding)
    assert {Path(name).read_bytes() for name in ("b.po", "c.po", "d.po")} == {shown}
    assert shown.decode(encoding).startswith('# Café\r\n#. Idiom "spill the beans"')


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_patch_of_simplify_applies_to_windows_1252(printed, save):
    path = save("a.md", f"Café. {OLD}\n".encode("cp1252"))
    subprocess.run(["git", "apply", "-p0"], input=printed("simplify", "--file", "a.md", "--diff"), check=True)
    assert path.read_text("cp1252") == "Café. He revealed the secret.\n"


def test_a_second_run_does_not_touch_the_file(cli, save):
    path = save("a.po", PO)
    assert cli("annotate", path, "--write").err == "a.po: 1 note\n"
    before = path.stat()
    assert cli("annotate", path, "--write").err == "a.po: 1 note; no change\n"
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_an_idiom_that_is_allowed_later_loses_its_note(cli, save):
    cli("annotate", path := save("a.po", PO), "--write")
    save("idiomsmith.toml", 'allow = ["spill the beans"]')
    cli("annotate", path, "--write")
    assert path.read_bytes() == PO.encode()


def test_a_bad_file_does_not_stop_the_others(cli, save):
    ran = cli("annotate", save("a.po", "msgid"), save("b.po", PO), "--write")
    assert (ran.status, ran.err.startswith("error: a.po: line 1")) == (2, True)
    assert "[idiomsmith]" in Path("b.po").read_text("utf-8")


def test_standard_input(cli):
    assert "#. Idiom" in cli("annotate", "-", "--syntax", "po", stdin=PO.encode()).out


def test_a_string_with_no_place_for_a_note_is_told(cli, save):
    ran = cli("annotate", save("a.json", json.dumps({"a": {"message": "A"}, "b": {"message": "B"}, "c": OLD})))
    assert (ran.status, 'no place for a note on "spilled the beans"' in ran.err) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.po", "--write", "--diff"], "give one"),
        (["a.po", "a.po"], "several files"),
        (["-"], "--syntax"),
        (["absent.po"], "cannot read"),
        (["a.md"], "--gloss"),
        (["a.json", "--write"], "no place for notes"),
        (["wide.po", "--diff"], "UTF-16"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, save, arguments, cause):
    for name, content in {"a.po": PO, "a.md": OLD, "a.json": json.dumps([OLD]), "wide.po": PO.encode("utf-16")}.items():
        save(name, content)
    ran = cli("annotate", *arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def test_in_a_folder_json_is_read_only_if_included(cli, save):
    save("en.json", json.dumps({"menu": {"hint": OLD}}))
    assert cli("check").status == 0
    save("idiomsmith.toml", 'include = ["en.json"]')
    assert json.loads(cli("check", "--json").out)["key"] == "menu.hint"


def test_fix_rewrites_the_cases_of_a_plural_and_leaves_a_catalogue(cli, save):
    message = f"{{n, plural, one {{{OLD}}} other {{{OLD}}}}} {OLD}"
    strings, catalogue = save("en.json", json.dumps([message])), save("a.po", PO)
    assert cli("fix", strings, catalogue, "--write").status == 0
    assert json.loads(strings.read_text()) == [message.replace(OLD, "He revealed the secret.")]
    assert catalogue.read_bytes() == PO.encode()


def test_simplify_rewrites_json_strings_and_refuses_json_lines(cli, save):
    path = save("en.json", json.dumps({OLD: OLD}))
    assert cli("simplify", "--file", path, "--write").status == 0
    assert json.loads(path.read_text()) == {OLD: "He revealed the secret."}
    assert "--column" in cli("simplify", "--file", save("a.json", "{}\n{}\n"), "--write").err
