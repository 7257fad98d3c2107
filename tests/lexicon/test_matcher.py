import pytest

from idiomsmith.lexicon import matcher


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He spills the beans.", ["spills the beans"]),
        ("She has thrown in the towel.", ["thrown in the towel"]),
        ("They copped out again.", ["copped out"]),
        ("The beans were spilled by an intern.", ["The beans were spilled"]),
        ("The hatchet has finally been buried.", ["The hatchet has finally been buried"]),
        ("We were taken for a ride.", ["taken for a ride"]),
        ("They took my elderly aunt for a ride.", ["took my elderly aunt for a ride"]),
        ("He is pulling the new clerk's leg.", ["pulling the new clerk's leg"]),
        ("He is pulling Dana’s leg.", ["pulling Dana’s leg"]),
        ("He is pulling James' leg.", ["pulling James' leg"]),
        ("They cut a few too many corners.", ["cut a few too many corners"]),
        ("They jumped on the AI bandwagon.", ["jumped on the AI bandwagon"]),
        ("It was a real piece of cake.", ["a real piece of cake"]),
        ("Two red herrings.", ["red herrings"]),
        ("Two has-beens and their hang-ups.", ["has-beens", "hang-ups"]),
        ("They tarred us with the same brush.", ["tarred us with the same brush"]),
        ("An off-the-cuff remark.", ["off-the-cuff"]),
        ("MAYOR THROWS IN THE TOWEL", ["THROWS IN THE TOWEL"]),
        ("We must bite the\r\nbullet.", ["bite the\r\nbullet"]),
        ("We must bite\u00a0the “bullet”.", ["bite\u00a0the “bullet”"]),
        ("They spilled the ‘beans’.", ["spilled the ‘beans’"]),
        ("They cut a whole lot of corners.", ["cut a whole lot of corners"]),
        ("They cut plenty of corners.", ["cut plenty of corners"]),
        ("They cut a row of corners.", []),
        ("He is pulling Dr. Okafor's leg.", ["pulling Dr. Okafor's leg"]),
        ("They took Mrs. Lee for a ride.", ["took Mrs. Lee for a ride"]),
        ("He is pulling Dana&apos;s leg.", ["pulling Dana&apos;s leg"]),
        ("He is pulling Dana &apos;s leg.", ["pulling Dana &apos;s leg"]),
        ("It is Dana's call.", ["Dana's call"]),
        ("Let's call Dana.", []),
        ("🙂 Cafe\u0301 staff broke the ice.", ["broke the ice"]),
        ("A piece of cake, so I was over the moon.", ["A piece of cake", "over the moon"]),
        ("What did it bite\n\nThe bullet points follow.", []),
        ("What did it bite? The bullet points follow.", []),
        ("A masterpiece of cakework.", []),
        ("They cut wood because corners matter.", []),
    ],
)
def test_matches(lexicon, text, expected):
    assert [text[match.start : match.end] for match in lexicon.matcher.find(text)] == expected


def test_no_match_is_lost_or_doubled_between_blocks(lexicon, monkeypatch):
    monkeypatch.setattr(matcher, "_BLOCK", 307)
    assert len(lexicon.matcher.find("so we bit the bullet and " * 500)) == 500


@pytest.mark.parametrize("unit", ["the ", "pull his ", "cut a few corners ", "take take take for a ride "])
def test_the_work_grows_linearly(lexicon, monkeypatch, unit):
    calls, align = [], matcher.align
    monkeypatch.setattr(matcher, "align", lambda *arguments: calls.append(1) or align(*arguments))
    lexicon.matcher.find(unit * 50)
    small = len(calls)
    lexicon.matcher.find(unit * 500)
    assert len(calls) - small <= 12 * small
