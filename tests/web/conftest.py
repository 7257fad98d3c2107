import os
import shutil

import pytest
from web import rig

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 375, "height": 553}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="package")
def stubbed():
    return rig.Smith()


@pytest.fixture(scope="package")
def client(stubbed):
    with rig.serving(stubbed) as client:
        yield client


@pytest.fixture(scope="package")
def chromium():
    """A browser's window on each kind of screen."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH; install it to test the page")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    permissions = ["clipboard-read", "clipboard-write"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=flags) as browser:
        yield {name: browser.new_context(permissions=permissions, **screen) for name, screen in SCREENS.items()}


@pytest.fixture
def screen():
    return "desktop"


@pytest.fixture
def page(chromium, screen, client):
    """Every test also shows that the page asks no other origin, breaks no policy and throws nothing."""
    origin = str(client.base_url).rstrip("/") + "/"
    page, faults = chromium[screen].new_page(), []
    page.set_default_timeout(30_000)
    page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: dialog.type == "beforeunload" or faults.append(dialog.message))
    page.on("dialog", lambda dialog: dialog.dismiss())
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.goto(origin)
    yield page
    page.close()
    assert not faults
