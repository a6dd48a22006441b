"""Who may do what. Every view needs the PIN unless it is marked `@public`. See docs/api.md."""

import hmac
import ipaddress
import json
import re
import secrets
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from flask import Flask, Request, Response, abort, current_app, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature

from referee.inputs import Json, Model, decode, parse_json, validate
from referee.messages import Message

BODY_LIMIT_BYTES = 64 << 10
GUESS_WINDOW_S = 60
GUESSES_FROM_ONE_SCREEN = 5
GUESSES_FROM_ALL = 20
"""A second limit, since a device can change its address."""
LOCAL_SUFFIXES = (".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".localhost")
"""No site on the internet can own such a name, and so rebind it to the box's address."""

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

PIN_NEEDED = Message("pin_needed", "Enter the PIN first.")
WRONG_PIN = Message("wrong_pin", "That is not the PIN.")
TOO_MANY_GUESSES = Message("too_many_guesses", "Too many tries. Wait a minute, then try again.")
OTHER_SITE = Message("other_site", "Only Touchline's own pages may do that.")
WRONG_HOST = Message("wrong_host", "Open Touchline by its own name or its numeric address.")

View = TypeVar("View", bound=Callable[..., Any])
M = TypeVar("M", bound=Model)


class Keys(Protocol):
    """Where the PIN is kept."""

    @property
    def pin(self) -> str: ...

    @property
    def secret(self) -> bytes:
        """Signs the session cookie, and outlives a restart."""

    @property
    def revealed(self) -> bool:
        """Whether any screen may read the PIN now, because someone at the box has asked for it."""

    def used(self) -> None:
        """The right PIN was entered."""

    @property
    def locked(self) -> Collection[str]:
        """The ids of the sessions that have been locked."""

    def lock(self, session_id: str) -> None: ...


class Denied(Exception):
    """Ends a request with an HTTP status and a sentence for the user."""

    def __init__(self, status: int, cause: Message) -> None:
        super().__init__(status, cause)
        self.status = status
        self.cause = cause


def public(view: View) -> View:
    """Lets anyone on the network use a view. It goes below the route's decorator."""
    view.public = True  # type: ignore[attr-defined]
    return view


def accepts(limit_bytes: int) -> Callable[[View], View]:
    """Marks an upload and sets its limit. No byte of one is read before the guard has passed it."""

    def mark(view: View) -> View:
        view.limit_bytes = limit_bytes  # type: ignore[attr-defined]
        return view

    return mark


class Guesses:
    """The wrong guesses of the last minute."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._wrong: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def check(self, guess: str, answer: str, address: str) -> bool:
        """Whether the guess is right. Past the limit it is not looked at, and Denied is raised."""
        typed = "".join(unicodedata.normalize("NFKC", guess).split())  # Japanese keyboards type wide digits.
        with self._lock:
            while self._wrong and self._wrong[0][0] <= self._now() - GUESS_WINDOW_S:
                self._wrong.popleft()
            own = sum(source == address for _, source in self._wrong)
            if own >= GUESSES_FROM_ONE_SCREEN or len(self._wrong) >= GUESSES_FROM_ALL:
                raise Denied(429, TOO_MANY_GUESSES)
            right = hmac.compare_digest(typed.encode(errors="replace"), answer.encode())
            if not right:
                self._wrong.append((self._now(), address))
            return right


class RequestGuard:
    """Checks each request's host, origin, PIN and size. Without `keys` there is no PIN, as in the demo."""

    def __init__(self, app: Flask, keys: Keys | None, hosts: Collection[str]) -> None:
        self.keys = keys
        self._hosts = {host.lower() for host in hosts}
        self._guesses = Guesses()
        app.extensions["guard"] = self
        app.session_interface = _TimelessSessions()
        app.before_request(self._check)
        app.after_request(_add_headers)

    @property
    def unlocked(self) -> bool:
        if self.keys is None:
            return True
        return session.get("pin") == _pin_proof(self.keys) and session.get("id", "") not in self.keys.locked

    def unlock(self, guess: str) -> None:
        if self.keys:
            if not self._guesses.check(guess, self.keys.pin, request.remote_addr or ""):
                raise Denied(403, WRONG_PIN)
            if not self.unlocked:
                session.update(pin=_pin_proof(self.keys), id=secrets.token_hex(8))
            self.keys.used()

    def lock(self) -> None:
        """The server remembers it too, since a copy of the cookie would otherwise still open the box."""
        if self.keys and self.unlocked:
            self.keys.lock(session.get("id", ""))
        session.pop("pin", None)

    def _check(self) -> None:
        if not self._is_own_name(re.sub(r":\d+$", "", request.host.lower()).rstrip(".")):
            raise Denied(400, WRONG_HOST)
        if request.method not in ("GET", "HEAD", "OPTIONS") and not _from_own_page():
            raise Denied(403, OTHER_SITE)
        if request.endpoint in (None, "static") or str(request.endpoint).endswith(".static"):
            return
        view = current_app.view_functions[str(request.endpoint)]
        if not getattr(view, "public", False) and not self.unlocked:
            raise Denied(401, PIN_NEEDED)
        request.max_content_length = getattr(view, "limit_bytes", BODY_LIMIT_BYTES)
        if (request.content_length or 0) > (request.max_content_length or 0):
            abort(413)

    def _is_own_name(self, host: str) -> bool:
        try:
            ipaddress.ip_address(host.strip("[]"))
        except ValueError:
            return bool(host) and ("." not in host or host.endswith(LOCAL_SUFFIXES) or host in self._hosts)
        return True


def guard() -> RequestGuard:
    found: RequestGuard = current_app.extensions["guard"]
    return found


def unlocked() -> bool:
    """Whether this screen has given the PIN."""
    return guard().unlocked


def json_body() -> Json:
    """The request's JSON object, or an InputError."""
    data = parse_json(decode(request.get_data()) or "{}")
    # Python reads infinity and half a character, but no browser could read them back.
    with suppress(ValueError, RecursionError):
        if isinstance(data, dict) and json.dumps(data, allow_nan=False, ensure_ascii=False).encode():
            return data
    raise Denied(400, Message("not_an_object", "The request must be a JSON object."))


def read_body(model: type[M]) -> M:
    return validate(model, json_body())


def local_target(target: str | None) -> str:
    """`target` if it is a path on this site, so that no link can bounce a user elsewhere."""
    return target if target and re.fullmatch(r"/(?!/)[\w/.?=&%:,+~-]*", target, re.ASCII) else "/"


def _pin_proof(keys: Keys) -> str:
    """What an unlocked screen's cookie holds. It depends on the PIN, so a new PIN locks every screen."""
    return hmac.new(keys.secret, keys.pin.encode(), "sha256").hexdigest()


def _from_own_page() -> bool:
    """A browser names the page behind a request. A script names none, but sends JSON, which no form can."""
    origin = request.headers.get("Origin")
    return request.is_json if origin is None else origin.partition("://")[2].lower() == request.host.lower()


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


class _TimelessSessions(SecureCookieSessionInterface):
    """A Pi without a network does not know the date, so a cookie's age says nothing."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        serializer = self.get_signing_serializer(app)
        assert serializer
        try:
            return SecureCookieSession(serializer.loads(request.cookies.get(self.get_cookie_name(app), "")))
        except BadSignature:
            return SecureCookieSession()

    def get_expiration_time(self, app: Flask, session: Any) -> Any:
        return "Fri, 01 Jan 2100 00:00:00 GMT"
