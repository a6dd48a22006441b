from collections import defaultdict

import pytest
from babel.messages.pofile import read_po

from tests.web.strings import faults, sentences
from web.common.languages import CATALOGUES


def test_sentences_are_found_in_python_templates_and_scripts():
    assert {"Roll the die.", "Enter the PIN", "Turn %(turn)s of %(turns)s"} <= sentences().keys()


def test_every_sentence_has_japanese_and_french_with_its_placeholders():
    assert faults() == []


@pytest.mark.parametrize("language", ["ja", "fr"])
def test_no_two_catalogues_translate_one_sentence_differently(language):
    translations = defaultdict(dict)
    for path in (CATALOGUES / language).glob("*.po"):
        with path.open("rb") as file:
            for message in read_po(file):
                if message.id:
                    translations[message.id][message.string] = path.name
    assert {text: found for text, found in translations.items() if len(found) > 1} == {}
