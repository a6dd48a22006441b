"""English, Japanese and French, from the .po catalogues in web/translations."""

import io
import json
from functools import cache
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import Blueprint, Flask, redirect, request, session
from flask_babel import Babel, Domain
from werkzeug import Response

from referee.messages import Message, Translate
from web.common.guard import local_target, public

LANGUAGES = {"en": "English", "ja": "日本語", "fr": "Français"}
CATALOGUES = Path(__file__).parent.parent / "translations"

pages = Blueprint("languages", __name__)


@cache
def catalogue(language: str) -> Translations:
    """Every catalogue of a language as one, compiled in memory."""
    merged = Translations()
    for path in sorted((CATALOGUES / language).glob("*.po")):
        compiled = io.BytesIO()
        write_mo(compiled, read_po(io.BytesIO(path.read_bytes())))
        compiled.seek(0)
        merged.merge(Translations(compiled))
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
    return catalogue(language or current_language()).gettext


def say(message: Message) -> str:
    return message.say(translator())


class _Catalogues(Domain):  # type: ignore[misc]
    def get_translations(self) -> Translations:
        return catalogue(current_language())


def install(app: Flask) -> None:
    for language in LANGUAGES:
        catalogue(language)
    Babel(app, locale_selector=current_language).domain_instance = _Catalogues()
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.filters["say"] = say
    app.jinja_env.globals.update(languages=LANGUAGES, current_language=current_language)
    app.register_blueprint(pages)


@cache
def _script(language: str) -> str:
    strings = {
        key: text for key, text in catalogue(language)._catalog.items() if key and isinstance(key, str)
    }
    return f"window.translations = Object.setPrototypeOf({json.dumps(strings, ensure_ascii=False)}, null);"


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
