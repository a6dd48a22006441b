"""English, Japanese and French, from the .po catalogues in web/translations."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from babel.messages.pofile import read_po
from flask import Blueprint, Flask, g, redirect, request, session
from jinja2.ext import InternationalizationExtension
from werkzeug import Response

from referee.messages import Message, Translate
from web.common.guard import local_target, public

LANGUAGES = {"en": "English", "ja": "日本語", "fr": "Français"}
CATALOGUES = Path(__file__).parent.parent / "translations"

pages = Blueprint("languages", __name__)


@cache
def catalogue(language: str) -> Mapping[str, str]:
    """The translation of each English sentence, from all of a language's catalogues."""
    merged: dict[str, str] = {}
    for path in sorted((CATALOGUES / language).glob("*.po")):
        with path.open("rb") as file:
            merged |= {str(each.id): str(each.string) for each in read_po(file) if each.id and each.string}
    return merged


def current_language() -> str:
    """`?lang=` for this request, else this screen's choice, else the browser's."""
    for choice in (request.args.get("lang"), session.get("language")):
        if choice in LANGUAGES:
            return str(choice)
    spoken = (tag[:2].lower() for tag in request.accept_languages.values())
    return next((language for language in spoken if language in LANGUAGES), "en")


def translator(language: str | None = None) -> Translate:
    """Into `language`, or by default that of the request."""
    sentences = catalogue(language or current_language())
    return lambda english: sentences.get(english, english)


def say(message: Message) -> str:
    return message.say(translator())


def language_next() -> str:
    """Where a change of language leads: back to this page. A view that answers a form may set `g.own_url`."""
    query = urlencode([(key, value) for key, value in request.args.items(multi=True) if key != "lang"])
    return str(
        g.get("own_url") or (f"{request.path}?{query}".rstrip("?") if request.method == "GET" else "/")
    )


def install(app: Flask) -> None:
    for language in LANGUAGES:
        catalogue(language)  # Read now, so that no request waits for it.
    app.jinja_env.add_extension(InternationalizationExtension)
    # The extension adds this method. No sentence has a plural form: Japanese has none to choose between.
    app.jinja_env.install_gettext_callables(lambda english: translator()(english), None, newstyle=True)  # type: ignore[attr-defined]
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.filters["say"] = say
    app.jinja_env.globals.update(
        languages=LANGUAGES, current_language=current_language, language_next=language_next
    )
    app.register_blueprint(pages)


@cache
def _script(language: str) -> str:
    strings = json.dumps(catalogue(language), ensure_ascii=False)
    return f"window.translations = Object.setPrototypeOf({strings}, null);"


@pages.get("/strings/<any(en, ja, fr):language>.js")
@public
def strings(language: str) -> Response:
    response = Response(_script(language), mimetype="text/javascript")
    response.cache_control.no_cache = True
    response.add_etag()
    return response.make_conditional(request)


@pages.post("/language")
@public
def choose() -> Response:
    if (language := request.form.get("language")) in LANGUAGES:
        session["language"] = language
    return redirect(local_target(request.form.get("next")))
