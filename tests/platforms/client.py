"""A program that uses a box's JSON API. It needs only the standard library."""

import json
import time
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

PATIENCE_S = 300


class Client:
    def __init__(self, url):
        self.url = url.rstrip("/")
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(self, path, body=None):
        kind = "application/zip" if isinstance(body, bytes) else "application/json"
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = Request(self.url + path, data, {"Content-Type": kind, "Origin": self.url})
        with self._opener.open(request, timeout=PATIENCE_S) as reply:
            return reply.read()

    def ask(self, path, body=None):
        return json.loads(self.fetch(path, body))

    def submit(self, path, **fields):
        self._opener.open(Request(self.url + path, urlencode(fields).encode(), {"Origin": self.url})).close()

    def unlock(self, pin):
        self.pin = pin
        self.ask("/api/unlock", {"pin": pin})

    def state(self):
        return self.ask("/api/state")

    def tap(self, action):
        self.ask("/api/tap", {"action": action, "version": self.state()["version"]})

    def restart_by(self, path, body):
        """Posts something that restarts the box, and waits until it is back."""
        before, deadline = self.ask(path, body)["start"], time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            with suppress(OSError):
                if self.ask("/care/api/status")["start"] != before:
                    return
            time.sleep(0.2)
        raise TimeoutError("the box did not come back")
