import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.boxes import open_box, serving
from tests.web.screens import HOST, TABLET

PATIENCE_MS = 45_000
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on PATH: apt install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def screen(browser):
    """Opens a URL on a new device, with its own cookies. A script error on any of them fails the test."""
    contexts, errors = [], []

    def note(message):
        # Refusals and outages are part of many tests; a missing file of ours never is.
        missing = "404" in message.text and "/static/" in message.location["url"]
        if message.type == "error" and (missing or not message.text.startswith("Failed to load resource")):
            errors.append(f"{message.text} {message.location['url']}")

    def open_screen(url, size=TABLET, locale="en-GB", **options):
        context = browser.new_context(viewport=size, locale=locale, **{"reduced_motion": "reduce"} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(url)
        return page

    yield open_screen
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def site(tmp_path):
    """A box without a camera, serving its pages."""
    with open_box(tmp_path) as box, serving(box) as site:
        yield site
