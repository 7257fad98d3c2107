import os
import shutil

import pytest
from web import rig


@pytest.fixture(scope="package")
def client():
    with rig.serving(rig.Smith()) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH; install it to test the page")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=flags) as browser:
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(browser, client):
    """Every test also shows that the page asks no other origin, breaks no policy and throws nothing."""
    origin = str(client.base_url).rstrip("/") + "/"
    page, faults = browser.new_page(), []
    page.set_default_timeout(15_000)
    page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.goto(origin)
    yield page
    page.close()
    assert not faults
