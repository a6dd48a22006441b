"""The PIN page."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from referee.inputs import Model
from web.common.guard import Denied, guard, local_target, public, read_body

pages = Blueprint("unlocking", __name__)


class PinBody(Model):
    pin: str


@pages.route("/unlock", methods=["GET", "POST"])
@public
def unlock() -> ResponseReturnValue:
    target = local_target(request.values.get("next"))
    g.own_url = url_for(".unlock", next=target)
    if request.method == "POST":
        try:
            guard().unlock(request.form.get("pin", ""))
        except Denied as denied:
            return render_template("unlock.html", target=target, problem=denied.cause), denied.status
    return redirect(target) if guard().unlocked else render_template("unlock.html", target=target)


@pages.post("/api/unlock")
@public
def unlock_api() -> ResponseReturnValue:
    guard().unlock(read_body(PinBody).pin)
    return {}


@pages.post("/lock")
@public
def lock() -> ResponseReturnValue:
    guard().lock()
    return redirect("/")
