"""Photograph the page on its own example, with the shipped models."""

import argparse
import shutil
from pathlib import Path

from load import server
from playwright.sync_api import sync_playwright


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs" / "page.png")
    parser.add_argument("--accept", type=int, default=2, help="how many rewrites to accept first")
    flags = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        raise SystemExit("chromium is not on PATH; install it")
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with (
        server() as (url, _),
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=offline) as browser,
    ):
        page = browser.new_page(viewport={"width": 1200, "height": 680}, device_scale_factor=1.5)
        page.goto(url)
        page.click("#example")
        page.wait_for_selector("#review")
        page.wait_for_selector("#progress", state="hidden")
        for _ in range(flags.accept):
            page.keyboard.press("a")
        page.mouse.move(0, 0)
        page.screenshot(path=flags.output, full_page=True)
    print(flags.output)


if __name__ == "__main__":
    main()
