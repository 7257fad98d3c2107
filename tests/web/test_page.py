"""The page in Chromium."""

import shlex
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from web.steps import MEAL, copied, on_each_screen, press, result, submit

MOUSE_CLICK = ("mousePressed", "mouseReleased")
HIDDEN = """(all) => all.filter((it) => [...it.getClientRects()].some(({ x, y, height }) =>
    [y + 2, y + height - 2].some((at) => !(it.closest("#actions") ?? it).contains(document.elementFromPoint(x + 9, at)))
)).map((it) => it.textContent)"""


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
    page.keyboard.press("a")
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
        page.keyboard.press("a")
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
    expect(page.locator("#entries h4").first).to_have_text("a piece of cake")
    assert result(page) == MEAL
    page.fill("#query", "brake the ise")
    expect(page.locator("#found")).to_contain_text("spelt nearly the same")
    expect(page.locator("#entries h4").first).to_have_text("break the ice")


def test_on_a_phone_in_the_dark(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    submit(page, "x" * 600 + " " + MEAL)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    mark, sheet = page.locator("mark").first.bounding_box(), page.locator("#detail").bounding_box()
    assert 0 <= mark["y"] < mark["y"] + mark["height"] <= sheet["y"]
    expect(page.locator("#accept")).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 22, 21)")


@pytest.mark.parametrize("screen", ["phone"])
@pytest.mark.parametrize(("width", "height"), [(360, 640), (375, 553)])
def test_on_a_phone_every_rewrite_and_button_is_in_view(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    submit(page, "\n\n".join([MEAL + " And so on." * 30, "He was barking up the wrong tree." + " And so on." * 99]))
    for rewrites in (3, 3, 5):
        controls = page.locator("#rewrites label, .decide button, #actions button, mark[aria-current]")
        expect(controls).to_have_count(rewrites + 7)
        assert controls.evaluate_all(HIDDEN) == []
        page.tap("#next")


@on_each_screen
@pytest.mark.parametrize("button", ["#accept", "#reject"])
def test_a_double_click_or_tap_is_one_decision(page, screen, button):
    submit(page, f"{MEAL} He was barking up the wrong tree.")
    box = page.locator(button).bounding_box()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    device, now = page.context.new_cdp_session(page), time.time()
    for count in (1, 2):  # the events carry their own times, so a slow machine does not stretch the gesture
        if screen == "phone":
            events = [{"type": "touchStart", "touchPoints": [point]}, {"type": "touchEnd", "touchPoints": []}]
        else:
            events = [{"type": it, "button": "left", "clickCount": count} | point for it in MOUSE_CLICK]
        for event in events:
            kind = "Touch" if screen == "phone" else "Mouse"
            device.send(f"Input.dispatch{kind}Event", event | {"timestamp": now + count / 5})
    page.wait_for_timeout(900)
    assert "2 to review" in page.text_content("#status")
    page.click(button)
    assert "1 to review" in page.text_content("#status")


def test_a_key_held_down_is_one_decision(page):
    submit(page, MEAL)
    for _ in range(3):
        page.keyboard.down("a")
    page.keyboard.up("a")
    assert result(page) == "It was an excellent meal, but she threw in the towel."


@on_each_screen
def test_pasted_markup_and_line_breaks_are_read_through_and_kept(page):
    submit(page, "He spilled the <b>beans</b>, and we threw in\nthe towel.\n\nIt was a piece\nof cake.")
    assert page.locator("#rewrites label").all_inner_texts()[0].startswith("revealed the secret")
    press(page, "Accept all")
    assert result(page) == "He revealed the <b>secret</b>, and we gave\nup.\n\nIt was very\neasy."


@on_each_screen
def test_a_mark_with_no_offer_says_so_and_stays(page):
    text = "She [[gave up]].\n\nHe painted [[the green door]]."
    submit(page, text, "Add idioms")
    unfit = page.locator("mark", has_text="the green door")
    assert unfit.evaluate("mark => getComputedStyle(mark, '::after').content") == '"nothing fits here"'
    press(page, "Accept all")
    unfit.click()
    expect(page.locator("#meaning")).to_contain_text("Nothing fits here")
    assert "1 where nothing fits" in page.text_content("#status")
    press(page, "Edit text")
    expect(page.locator("#text")).to_have_value("She threw in the towel.\n\nHe painted [[the green door]].")


@on_each_screen
def test_a_look_up_stays_when_a_text_is_explained(page):
    page.fill("#query", "barking up")
    expect(page.locator("#entries h4").first).to_have_text("bark up the wrong tree")
    entries = page.text_content("#lexicon")
    submit(page, "brake the ise", "Explain")
    expect(page.locator("#near")).to_contain_text("break the ice")
    assert page.text_content("#lexicon") == entries


@pytest.mark.parametrize(("screen", "colours"), [("desktop", "light"), ("phone", "dark")])
def test_axe_finds_nothing_serious(page, colours):
    def serious():
        found = Axe().run(page).response["violations"]
        return [(it["id"], it["nodes"][0]["html"]) for it in found if it["impact"] in ("serious", "critical")]

    page.emulate_media(color_scheme=colours)
    page.fill("#query", "the")
    page.click("#run")
    page.wait_for_selector("#entries h4")
    assert serious() == []
    submit(page, f"{MEAL} A joke broke the ice. He was barking up the wrong tree.")
    expect(page.get_by_text("Offers can be wrong")).to_be_visible()
    page.keyboard.press("a")
    page.keyboard.press("r")
    assert serious() == []
    page.get_by_role("link", name="API").click()
    page.get_by_text("POST /v1/simplify").click()
    assert serious() == []


def test_the_api_reference_gives_required_fields_defaults_and_a_call(page, client):
    page.get_by_role("link", name="API").click()
    page.get_by_text("POST /v1/simplify").click()
    rows = page.locator("tr:visible")
    expect(rows.filter(has=page.get_by_role("rowheader", name="text", exact=True))).to_contain_text("required")
    expect(rows.filter(has=page.get_by_role("rowheader", name="top"))).to_contain_text("default: 3")
    page.locator("textarea:visible").fill('{"text": "It\'s $HOME, and top-notch."}')
    press(page, "Copy the call")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    call = shlex.split(page.evaluate("navigator.clipboard.readText()").replace("\\\n", ""))
    assert call[:3] == ["curl", "-s", str(client.base_url.join("/v1/simplify"))]
    answer = client.post(call[2], headers=[call[4].split(": ")], content=call[6])
    assert answer.json()["output"] == "It's $HOME, and excellent."
