"""Regenerate docs/pages.png from a demo that has been built. It needs Chromium.

homezero demo --headless --home DIR && python -m scripts.pages_screenshot DIR/demo
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs/pages.png"


def screenshot(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 844})
        page.goto(url)
        page.get_by_role("button").click()
        page.wait_for_selector(".card")
        page.evaluate("scrollTo(0, document.querySelector('#your-homes').offsetTop - 16)")
        page.screenshot(path=PICTURE)


def main(home: str) -> None:
    command = [sys.executable, "-m", "console.cli.main", "open", "sim-restorers", "--name", "Ana"]
    command += ["--no-browser", "--json", "--home", home]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            screenshot(json.loads(server.stdout.readline())["url"])
        finally:
            server.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
