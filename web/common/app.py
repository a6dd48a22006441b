"""The Flask app that the box and the hub each add their pages to."""

import errno
import mimetypes
import re
import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from referee.inputs import InputError
from referee.messages import Message
from web.common import languages, unlocking
from web.common.downloads import qr_uri
from web.common.guard import BODY_LIMIT_BYTES, PIN_NEEDED, Denied, Keys, RequestGuard
from web.common.streams import Streams

NOT_FOUND = Message("not_found", "There is no such page.")
BAD_REQUEST = Message("bad_request", "Touchline did not understand that request.")
BROKEN = Message("broken", "Something went wrong inside Touchline. Please try again.")
DISK_REFUSES = Message("disk_refuses", "The disk is full or read-only, so that could not be done.")
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EPERM, errno.EIO)

STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
"""Python asks Windows' registry, where other programs make scripts `text/plain`, which no browser runs."""

LOOPBACK = ("localhost", "127.", "[::1]")

Urls = Callable[[], Sequence[str]]
"""Gives the addresses at which other screens can reach the site, the surest first."""


@dataclass(frozen=True)
class MenuItem:
    endpoint: str
    label: Message
    icon: str
    order: int


def make_app(name: str, keys: Keys | None, hosts: Collection[str] = (), urls: Urls = tuple) -> Flask:
    """`name` keeps the cookies of a box and a hub on one host apart. `hosts` are extra names."""
    for suffix, content_type in STATIC_TYPES.items():
        mimetypes.add_type(content_type, suffix)
    app = Flask("web", root_path=str(Path(__file__).parent.parent))
    app.secret_key = keys.secret if keys else secrets.token_bytes()
    app.config.update(
        SESSION_COOKIE_NAME=f"touchline_{name}",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=BODY_LIMIT_BYTES,
    )
    app.extensions.update(streams=Streams(), menu=[])
    guard = RequestGuard(app, keys, hosts)
    languages.install(app)
    app.jinja_env.globals.update(guard=guard, menu=app.extensions["menu"], qr_uri=qr_uri, site=name)
    app.jinja_env.globals.update(addresses=partial(_addresses, urls))
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.register_blueprint(unlocking.pages)
    app.register_error_handler(Denied, _denied)
    app.register_error_handler(InputError, _bad_input)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(OSError, _disk_error)
    return app


def add_to_menu(blueprint: Blueprint, endpoint: str, label: Message, icon: str, order: int) -> None:
    """Lists a page in the menu of whichever app gets the blueprint. `icon` is an id in icons.svg."""
    item = MenuItem(f"{blueprint.name}.{endpoint}", label, icon, order)
    blueprint.record_once(lambda state: state.app.extensions["menu"].append(item))


def under_table_prefix(pages: Blueprint, own_variables: Collection[str] = ()) -> None:
    """Lets the hub serve a box's pages for each of its tables, under a prefix such as `/tables/<table_id>`.

    The prefix's variables go to `g.table_args` instead of the views, and `url_for` fills them in.
    """

    @pages.url_value_preprocessor
    def take_prefix(_endpoint: str | None, values: dict[str, Any] | None) -> None:
        values = values or {}
        g.table_args = {name: values.pop(name) for name in list(values) if name not in own_variables}

    @pages.url_defaults
    def keep_prefix(_endpoint: str, values: dict[str, Any]) -> None:
        values.update(g.get("table_args", {}) | values)


def _addresses(urls: Urls) -> list[str]:
    """With the one that this screen came by, unless that only works on the machine itself.

    If that is a number, it comes first: of several networks, it is on the one that screens use.
    """
    own = [] if request.host.startswith(LOOPBACK) else [request.host_url]
    proven = own if re.fullmatch(r"http://[\d.:]+/", request.host_url) else []
    return list(dict.fromkeys([*proven, *urls(), *own])) or [request.host_url]


def _wants_page() -> bool:
    return "text/html" in request.accept_mimetypes.values() and "/api/" not in request.path


def _problem(status: int, code: str, text: str) -> ResponseReturnValue:
    if _wants_page():
        return render_template("problem.html", text=text), status
    return {"error": {"code": code, "text": text}}, status


def _denied(denied: Denied) -> ResponseReturnValue:
    if denied.cause == PIN_NEEDED and _wants_page():
        target = request.full_path.rstrip("?") if request.method == "GET" else "/"
        return redirect(url_for("unlocking.unlock", next=target))
    return _problem(denied.status, denied.cause.code, languages.say(denied.cause))


def _bad_input(error: InputError) -> ResponseReturnValue:
    return _problem(400, error.cause.code, error.say(languages.translator()))


def _disk_error(error: OSError) -> ResponseReturnValue:
    current_app.logger.error("%s failed", request.path, exc_info=error)
    return _denied(Denied(507, DISK_REFUSES) if error.errno in DISK_ERRORS else Denied(500, BROKEN))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    limit = {"kb": (request.max_content_length or 0) >> 10}
    too_large = Message("too_large", "That is too large: the limit is %(kb)s kB.", limit)
    status = error.code or 500
    return _denied(Denied(status, {404: NOT_FOUND, 413: too_large, 500: BROKEN}.get(status, BAD_REQUEST)))
