"""The page in Chromium."""

from playwright.sync_api import expect

MEAL = "It was a top-notch meal, but she threw in the towel."


def submit(page, text, mode="Simplify"):
    page.get_by_role("radio", name=mode).check()
    page.fill("#text", text)
    page.click("#run")
    page.wait_for_selector("#review")


def result(page):
    return page.text_content("#result")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def copied(page):
    expect(page.locator("#copy")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_highlights_after_emoji_and_markup_stays_text(page):
    text = "👩‍👩‍👧 𝒜 <script>alert(1)</script> She threw in the towel.\n🎉 <img src=x onerror=alert(2)> &amp; top-notch"
    submit(page, text)
    assert page.locator("#result mark").all_text_contents() == ["threw in the towel", "top-notch"]
    assert result(page) == text
    assert page.locator("#result :not(mark)").count() == 0
    page.locator("mark").first.click()
    expect(page.locator("#meaning")).to_contain_text("To stop trying")
    expect(page.locator("#meaning")).to_contain_text("He threw in the towel after a week.")
    press(page, "Accept all")
    press(page, "Copy result")
    assert copied(page) == text.replace("threw in the towel", "gave up").replace("top-notch", "excellent")


def test_accept_reject_alternative_and_undo_keep_the_article_right(page):
    submit(page, MEAL)
    steps = [MEAL]

    def now(expected):
        assert result(page) == expected
        steps.append(expected)

    press(page, "Accept")
    now("It was an excellent meal, but she threw in the towel.")
    press(page, "Accept")
    now("It was an excellent meal, but she gave up.")
    page.locator("mark").first.click()
    page.get_by_role("radio", name="superb").click()
    now("It was a superb meal, but she gave up.")
    page.get_by_role("radio", name="outstanding").click()
    now("It was an outstanding meal, but she gave up.")
    press(page, "Reject")
    assert result(page) == "It was a top-notch meal, but she gave up."
    assert page.text_content("#status") == "2 idioms · 1 accepted · 1 rejected"
    for expected in reversed(steps):
        press(page, "Undo")
        assert result(page) == expected
    expect(page.locator("#undo")).to_be_disabled()


def test_by_keyboard_alone(page):
    keys = page.keyboard
    expect(page.locator("#text")).to_be_focused()
    keys.insert_text(MEAL)
    keys.press("Control+Enter")
    expect(page.locator("mark").first).to_be_focused()
    keys.press("ArrowRight")
    keys.press("2")
    assert result(page) == "It was a top-notch meal, but she quit."
    keys.press("Control+z")
    assert result(page) == MEAL
    keys.press("r")
    expect(page.locator("mark").first).to_be_focused()
    keys.press("Enter")
    expect(page.locator("#accept")).to_be_focused()
    keys.press("Enter")
    keys.press("Escape")
    expect(page.locator("#detail")).to_be_hidden()
    keys.press("c")
    assert copied(page) == "It was an excellent meal, but she threw in the towel."
    keys.press("Shift+Tab")
    keys.press("ArrowRight")
    expect(page.locator("#run")).to_have_text("Find idioms")
    expect(page.locator("#text")).to_have_value("It was an excellent meal, but she threw in the towel.")


def test_an_idiom_with_no_good_rewrite_is_still_explained(page):
    submit(page, "A joke broke the ice.")
    expect(page.locator("#meaning")).to_contain_text("No rewrite fits")
    expect(page.locator("#accept")).to_be_hidden()
    page.keyboard.press("a")
    assert result(page) == "A joke broke the ice."


def test_the_other_verbs(page):
    submit(page, "break the ice", "Explain")
    expect(page.locator("#meaning .sense")).to_have_count(2)
    press(page, "Edit text")
    submit(page, "Ships literally break the ice here.", "Explain")
    expect(page.locator("#meaning")).to_contain_text("meant literally")
    for mode, text, before, after in [
        ("Add idioms", "She [[gave up]].", "She gave up.", "She threw in the towel."),
        ("Fill a blank", "It was ___.", "It was ___.", "It was a piece of cake."),
        ("Metaphor", "The wind [[blew]].", "The wind blew.", "The wind howled."),
    ]:
        submit(page, text, mode)
        assert result(page) == before
        press(page, "Accept")
        assert result(page) == after


def test_a_refusal_is_shown_and_the_text_is_kept(page):
    page.get_by_role("radio", name="Fill a blank").check()
    page.fill("#text", "Nothing missing.")
    page.click("#run")
    expect(page.get_by_role("alert")).to_contain_text("put [MASK], <mask> or ___")
    expect(page.locator("#text")).to_have_value("Nothing missing.")
    expect(page.locator("#text")).to_be_editable()


def test_lexicon_search_does_not_set_off_shortcuts(page):
    submit(page, MEAL)
    page.locator("#query").press_sequentially("cake")
    expect(page.locator("#entries h3")).to_have_text(["a piece of cake"])
    assert result(page) == MEAL
    page.fill("#query", "brake the ise")
    expect(page.locator("#found")).to_contain_text("Not in the lexicon")
    expect(page.locator("#entries h3")).to_have_text(["break the ice"])


def test_on_a_phone_in_the_dark(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    submit(page, "x" * 600 + " " + MEAL)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    mark, sheet = page.locator("mark").first.bounding_box(), page.locator("#detail").bounding_box()
    assert 0 <= mark["y"] < mark["y"] + mark["height"] <= sheet["y"]
    expect(page.locator("#accept")).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 22, 21)")


def test_the_api_reference_sends_its_example(page):
    page.get_by_role("link", name="API").click()
    page.get_by_text("POST /v1/simplify").click()
    press(page, "Send")
    expect(page.locator("pre:visible")).to_contain_text('"output": "After three tries, she gave up."')
