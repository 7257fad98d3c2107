"""Every published example, against the shipped models."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from web import rig
from web.steps import choose_tab, finished, on_each_screen, press, result

from idiomsmith import api
from idiomsmith.web import server

pytestmark = pytest.mark.shipped
GUIDE = (Path(__file__).parents[2] / "docs/web.md").read_text("utf-8")
ANSWERS = {  # what the example of each route must answer
    "find": r'"idiom": "out of the blue"',
    "explain": r'"definition": "[^"]*relaxed',
    "simplify": r'"output": "The new roof [^"]*(a lot|expensive|fortune)',
    "idiomize": r'"output": "The exam was [^"]*(cake|pie|breeze|park|play|doddle|cinch)',
    "fill": r'"output": "[^"]* decided to (call it a|hit the|turn in|pack it in)',
    "metaphor": r'"output": "Grief (?!filled)\w+ed the house',
    "lexicon": r'"idiom": "break the ice"',
}
TABS = {  # how many highlights each example has at the least, and what must be gone once all is accepted
    "Simplify": (6, "ropes|an arm|towel|beans|backwards|moon"),
    "Explain": (3, None),
    "Add idioms": (2, r"very easy|delighted|\["),
    "Fill a blank": (1, "_"),
    "Metaphor": (2, r"filled|covered|\["),
}


@pytest.fixture(scope="module")
def client():
    server.warm_up(api.default())
    with rig.serving(api.default()) as client:
        yield client


@on_each_screen
def test_try_an_example(page):
    for tab, (least, gone) in TABS.items():
        choose_tab(page, tab)
        press(page, "Try an example")
        finished(page)
        assert page.locator("mark").count() >= least, tab
        if gone:
            press(page, "Accept all")
            assert not re.search(gone, result(page))
        else:
            assert page.locator("mark", has_text="the ice").evaluate_all("all => all.map(it => it.className)") == [
                "",
                "literal",
            ]


@on_each_screen
def test_the_api_references_examples(page):
    page.get_by_role("link", name="API").click()
    expect(page.locator("#routes details")).to_have_count(len(ANSWERS) + 1)
    for route, answer in ANSWERS.items():
        card = page.locator("details", has_text=f"POST /v1/{route}")
        card.locator("summary").click()
        card.get_by_role("button", name="Send").click()
        expect(card.get_by_role("status")).to_contain_text("200")
        assert re.search(answer, card.get_by_role("status").text_content())


@on_each_screen
def test_looking_up(page):
    def shown(query):
        page.fill("#query", "")
        expect(page.locator("#found")).to_be_empty()
        page.fill("#query", query)
        expect(page.locator("#found")).not_to_be_empty()
        return page.locator("#entries h4").all_text_contents()

    assert shown("barking up")[0] == "bark up the wrong tree"
    assert {"spill the beans", "let the cat out of the bag"} & set(shown("reveal a secret"))
    found = shown("die")
    assert "die" in found[0] and {"kick the bucket", "pass away"} & set(found)
    assert shown("asdfghjk") == []
    assert all(map(shown, page.locator("#starters button").all_text_contents()))


@pytest.mark.skipif(not shutil.which("curl") or os.name == "nt", reason="the guide needs curl and a POSIX shell")
def test_the_guides_requests(client):
    lines = re.findall(r"^curl .*", GUIDE.replace("\\\n", ""), re.MULTILINE)
    assert len(lines) > 2
    for line in lines:
        assert line.count("http://127.0.0.1:8765") == line.count("://") == 1
        command = line.replace("http://127.0.0.1:8765", str(client.base_url).rstrip("/"))
        answer = subprocess.check_output(command, shell=True, env=os.environ | {"no_proxy": "*"}, timeout=60)
        route = re.search(r"8765/(?:v1/)?(\w+)", line)[1]
        assert re.search((ANSWERS | {"health": '"status": "ok"'})[route], json.dumps(json.loads(answer))), line
