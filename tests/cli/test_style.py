"""`allow` by sense or kind, and a team's own wording."""

import pytest

LEXICON = """
[[idiom]]
headword = "feed the zebra"
role = "verb"
[[idiom.sense]]
id = "restart1"
definition = "to restart the server"
substitutes = ["reboot"]
with_preposition.for = ["reboot to help"]
[[idiom.sense]]
definition = "to pay the bill"
substitutes = ["pay"]

[[idiom]]
headword = "zonk along"
role = "verb"
kind = "phrasal verb"
level = "everyday"
[[idiom.sense]]
definition = "to go on"
substitutes = ["continue"]
"""
TEXT = "She fed the zebra. We zonk along."  # the stand-in networks always take the first sense


@pytest.fixture
def under(cli, save):
    def run(settings, *command, text=TEXT):
        save("own.toml", LEXICON)
        save("idiomsmith.toml", f'lexicons = ["own.toml"]\n{settings}')
        return cli(*command, save("a.txt", text))

    return run


@pytest.mark.parametrize("sense", ["restart1", "To restart the server", "server", "reboot"])
def test_one_sense_is_allowed(under, sense):
    settings = f'allow = [{{ idiom = "feed the zebra", sense = "{sense}" }}]'
    ran = under(settings, "check")
    assert (ran.status, "warning" in ran.err) == (0, False)
    assert under(settings, "simplify", "--file").out == TEXT


@pytest.mark.parametrize(("sense", "warning"), [("pay", None), ("the", "fits several"), ("sleep", "is none")])
def test_the_other_senses_are_not(under, sense, warning):
    ran = under(f'allow = [{{ idiom = "feed the zebra", sense = "{sense}" }}]', "check")
    assert ran.status == 1
    assert (warning in ran.err and "'restart1' (to restart" in ran.err) if warning else "warning" not in ran.err


def test_a_kind_is_allowed(under):
    assert under('level = "all"', "check").out.count("\n") == 2
    settings = 'level = "all"\nallow = [{ kind = "phrasal verb" }]'
    assert under(settings, "simplify", "--file").out == "She rebooted. We zonk along."


def test_a_teams_wording_is_inflected_and_counts_at_any_level(under):
    settings = '[wording]\n"feed the zebra" = ["To cycle the power", "switch it off"]\n"zonk along" = "proceed"'
    assert 'try "cycled the power"' in under(settings, "check").out
    assert under(settings, "simplify", "--file").out == "She cycled the power. We proceed."


def test_wording_for_one_sense_or_with_a_preposition(under):
    one, other = '[wording]\n"feed the zebra".server = "reset"', '[wording]\n"feed the zebra".bill = "settle"'
    assert [under(it, "simplify", "--file").out.split(".")[0] for it in (one, other)] == ["She reset", "She rebooted"]
    text = "She fed the zebra for us."
    assert under('wording."feed the zebra for" = "rescue"', "simplify", "--file", text=text).out == "She rescued us."


def test_wording_replaces_the_substitutes_that_take_a_preposition_too(under):
    def simplified(*lines):
        return under("\n".join(["[wording]", *lines]), "simplify", "--file", text="She fed the zebra for us.").out

    assert simplified('"feed the zebra" = "reset"') == "She reset for us."
    assert simplified('"feed the zebra" = "reboot to help"') == "She rebooted to help us."
    assert simplified('"feed the zebra for" = "rescue"', '"feed the zebra" = "reset"') == "She rescued us."


def test_wording_stays_in_its_project(under, cli):
    assert (
        "told all"
        in under('wording."spill the beans" = "tell all"', "simplify", "--file", text="He spilled the beans.").out
    )
    assert "told all" not in cli("simplify", "He spilled the beans.").out
    assert "the nearest is 'feed the zebra'" in under('wording."feed the zebar" = "x"', "check").err
