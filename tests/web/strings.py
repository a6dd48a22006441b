"""Finds every sentence for users. `python -m tests.web.strings` lists the untranslated ones."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_file

from referee.board import load_board
from referee.games import GAMES
from web.common.languages import LANGUAGES, catalogue

ROOT = Path(__file__).parents[2]
PACKAGES = ("referee", "vision", "device", "web", "touchline")
EXTRACTORS = {
    ".py": ("python", {"Message": (2,)}, {}),
    ".html": ("jinja2.ext:babel_extract", {"_": None}, {"silent": "false", "trimmed": "true"}),
    ".js": ("javascript", {"_": None}, {"parse_template_string": True}),
}


@cache
def sentences():
    """The files that use each sentence."""
    found = defaultdict(set)
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*")):
            if path.suffix in EXTRACTORS:
                method, keywords, options = EXTRACTORS[path.suffix]
                for _, text, *_ in extract_from_file(method, path, keywords, options=options):
                    found[text].add(str(path.relative_to(ROOT)))
    for game in GAMES:
        found[load_board(game).name].add(f"referee/boards/{game}")
    return found


def placeholders(text):
    return sorted(set(re.findall(r"%(?:\(\w+\))?.?", text)))


def faults():
    """(file, language, sentence) for each that is missing, or whose placeholders differ."""
    return sorted(
        (min(files), language, text)
        for text, files in sentences().items()
        for language in LANGUAGES.keys() - {"en"}
        if not (translated := catalogue(language).get(text)) or placeholders(translated) != placeholders(text)
    )


if __name__ == "__main__":
    for fault in faults():
        print(*fault, sep="\t")
