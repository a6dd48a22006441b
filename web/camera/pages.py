"""The QR code that pairs a phone, the page that films, and the requests that carry its frames."""

import hmac
import json
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated
from weakref import WeakKeyDictionary

import numpy as np
from flask import Blueprint, current_app, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.cameras.phone import PhoneCamera, PhoneRefused
from device.cameras.phone_stream import Batch, Codec
from device.watching.frame_loop import FrameLoop
from referee.inputs import InputError, Json, Model
from referee.messages import Message
from vision.advice import advise
from web.common.app import under_table_prefix
from web.common.asgi import Handler, Receive, Scope, Send, plain_asgi, read_all, reply
from web.common.guard import PIN_NEEDED, Denied, accepts, guard, public, read_body, unlocked
from web.common.languages import say, translator
from web.play.pictures import NO_PHOTO

BATCH_LIMIT_BYTES = 2 << 20

OTHER_CAMERA = Message("other_camera", "Touchline is set to use another camera.")
OLD_CODE = Message("old_code", "This QR code no longer works. Scan the one that Touchline shows now.")


class StreamStart(Model):
    phone: Annotated[str, Field(max_length=64)]
    """The page's own name for itself, which outlives a reload."""
    codec: Codec
    take_over: bool = False


class StreamEnd(Model):
    stream: Annotated[str, Field(max_length=64)]
    asleep: bool


def camera_key(table_id: str = "") -> str:
    """What the QR code holds. It lets a phone film, but neither see a picture nor touch the match."""
    keys = guard().keys
    secret, pin = (keys.secret, keys.pin) if keys else (b"", "")
    return hmac.new(secret, f"camera {table_id} {pin}".encode(), "sha256").hexdigest()[:24]


def phone_pages(frame_loop: Callable[[], FrameLoop], may_pair: Callable[[], bool] = unlocked) -> Blueprint:
    """Both callables are asked during a request, with the prefix's URL variables in `g.table_args`.

    The views are public only as far as the PIN goes: `check_access` stands before each.
    """
    pages = Blueprint("phone", __name__)
    under_table_prefix(pages)
    reached: WeakKeyDictionary[FrameLoop, str] = WeakKeyDictionary()
    """The page that another device last opened. A firewall shows only in that none does."""

    def own_key() -> str:
        return camera_key(*g.table_args.values())

    def camera() -> PhoneCamera:
        if phone := frame_loop().phone:
            return phone
        raise Denied(409, OTHER_CAMERA)

    @pages.before_request
    def check_access() -> None:
        key = None if request.endpoint == "phone.pair" else request.args.get("key")
        if not (may_pair() or hmac.compare_digest((key or "").encode(errors="replace"), own_key().encode())):
            raise Denied(403, OLD_CODE) if key else Denied(401, PIN_NEEDED)

    @pages.errorhandler(PhoneRefused)
    def refused(refusal: PhoneRefused) -> ResponseReturnValue:
        return {"error": refusal.why.as_json(translator())}, 409

    @pages.get("/camera/pair")
    @public
    def pair() -> ResponseReturnValue:
        path = url_for(".film", key=own_key())
        return render_template("camera/pair.html", path=path, chosen=bool(frame_loop().phone))

    @pages.get("/camera")
    @public
    def film() -> ResponseReturnValue:
        camera()
        if request.remote_addr != request.environ["SERVER_NAME"]:
            reached[frame_loop()] = "secure" if request.is_secure else "plain"
        if request.is_secure:
            return render_template("camera/film.html", key=own_key())
        host, port = re.sub(r":\d+$", "", request.host), current_app.config.get("TLS_PORT")
        secure_url = (
            port and f"https://{host}:{port}{url_for('.film', key=own_key(), lang=request.args.get('lang'))}"
        )
        return render_template("camera/warning.html", secure_url=secure_url)

    @pages.get("/camera/api/status")
    @public
    def status() -> Json:
        return {"reached": reached.get(frame_loop()), **_sight_json(camera(), frame_loop())}

    _add_streaming(pages, camera)
    return pages


def _sight_json(camera: PhoneCamera, frame_loop: FrameLoop) -> Json:
    problem, seen = camera.problem, frame_loop.latest
    if problem or seen is None:
        return {"problem": problem and problem.as_json(translator()), "sight": None}
    advice = advise(seen.frame.pixels, seen.view, seen.board) if seen.board.photo else [NO_PHOTO]
    board = seen.board.name
    sight = {
        "board": translator()(board),
        "size_px": seen.frame.pixels.shape[1::-1],
        "outline_px": np.round(seen.view.outline_px()).tolist() if seen.view else None,
        "advice": [say(message) for message in advice],
        "warning": (warning := camera.warning) and say(warning),
    }
    return {"problem": None, "sight": sight}


def _add_streaming(pages: Blueprint, camera: Callable[[], PhoneCamera]) -> None:
    @pages.post("/camera/api/begin")
    @public
    def begin() -> Json:
        start = read_body(StreamStart)
        return {"stream": camera().begin(start.phone, start.codec, start.take_over)}

    @pages.post("/camera/api/end")
    @public
    def end() -> Json:
        ending = read_body(StreamEnd)
        camera().end(ending.stream, ending.asleep)
        return {}

    @pages.post("/camera/api/frames")
    @public
    @accepts(BATCH_LIMIT_BYTES)
    @plain_asgi
    def frames() -> Handler:
        phone, stream_id, translate = camera(), request.args.get("stream", ""), translator()

        async def receive_frames(_scope: Scope, receive: Receive, send: Send) -> None:
            try:
                batch = Batch.parse(await read_all(receive) or b"")
                status, answer = 200, asdict(phone.receive(stream_id, batch))
            except InputError as error:
                status, answer = 400, {"error": error.cause.as_json(translate)}
            except PhoneRefused as refusal:
                status, answer = 409, {"error": refusal.why.as_json(translate)}
            await reply(send, status, json.dumps(answer).encode())

        return receive_frames
