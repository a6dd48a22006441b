"""Helpers for tests that use the pages as people do."""

from dataclasses import dataclass

from axe_playwright_python.sync_playwright import Axe

HOST = "touchline.local"
"""Chromium maps it to loopback. Unlike localhost, it is not a secure context, just as on a real box."""
TABLET = {"width": 1024, "height": 768}
PHONE = {"width": 390, "height": 760}


@dataclass
class FixedKeys:
    pin: str = "246810"
    secret: bytes = b"only for tests"
    revealed: bool = False
    locked: tuple = ()

    def used(self):
        self.revealed = False

    def lock(self, session_id):
        self.locked += (session_id,)


def address(port, path="/"):
    return f"http://{HOST}:{port}{path}"


def client_of(app, pin=None):
    """A Flask test client that posts as the app's own pages do, unlocked if given the PIN."""
    client = app.test_client()
    client.environ_base["HTTP_ORIGIN"] = "http://localhost"
    if pin:
        assert client.post("/api/unlock", json={"pin": pin}).status_code == 200
    return client


def unlock(page, pin):
    """On the PIN page."""
    page.locator("input[name=pin]").fill(pin)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    assert not serious, serious
