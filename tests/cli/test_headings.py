def test_a_search_by_meaning_has_a_heading_of_its_own(stub_cli):
    assert stub_cli("explain", "--meaning", "very rarely").out.startswith("Idioms for this meaning:\n")
    assert stub_cli("explain", "brake the ise").out.startswith("Not in the lexicon")
