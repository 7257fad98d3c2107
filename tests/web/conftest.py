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
    """A tab on each kind of screen. The tests share them, as opening one takes longer than most tests do."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH; install it to test the page")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    permissions = ["clipboard-read", "clipboard-write"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=flags) as browser:
        yield {name: browser.new_context(permissions=permissions, **it).new_page() for name, it in SCREENS.items()}


@pytest.fixture
def screen():
    return "desktop"


@pytest.fixture
def page(chromium, screen, client):
    """Every test also shows that the page asks no other origin, breaks no policy and throws nothing."""
    origin = str(client.base_url).rstrip("/") + "/"
    page, faults = chromium[screen], []
    listeners = {
        "request": lambda request: request.url.startswith(origin) or faults.append(request.url),
        "pageerror": lambda error: faults.append(str(error)),
        "dialog": lambda dialog: (dialog.type == "beforeunload" or faults.append(dialog.message), dialog.dismiss()),
        "console": lambda line: "Content Security Policy" in line.text and faults.append(line.text),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_viewport_size(SCREENS[screen]["viewport"])
    page.emulate_media(color_scheme="light")
    page.goto(origin)
    yield page
    page.evaluate("() => { sessionStorage.clear(); Storage.prototype.setItem = () => {} }")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults
