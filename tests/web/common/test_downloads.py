import csv
import io
import time

import openpyxl
import pytest

from web.common.app import make_app
from web.common.downloads import csv_bytes, readers_csv_bytes, spreadsheet, xlsx_bytes

LIKE_VALUES = [
    "1-2",
    "007",
    "1e5",
    "3/4",
    "12:30",
    "50%",
    "(7)",
    "Sept 2",
    "1 févr.",
    "1月2日",
    "０７",
    "Vrai",
]
PLAIN_TEXT = ["Class 3", "さくら", "May", "3年1組", 'a;"1"', "2026-01-02T10:00:00+00:00"]


def test_spreadsheet_cells_stay_text():
    data = csv_bytes([["=1+1", " @x", -3, "さくら", 'a,"b"']])
    assert data.decode() == '\ufeff\'=1+1,\' @x,-3,さくら,"a,""b"""\r\n'


def test_a_readers_csv_marks_as_text_just_what_would_become_a_value():
    text = readers_csv_bytes([LIKE_VALUES, PLAIN_TEXT, ["=1+1", '1"&A1&"']], decimal_comma=True).decode(
        "utf-8-sig"
    )
    assert list(csv.reader(io.StringIO(text), delimiter=";")) == [
        [f'="{name}"' for name in LIKE_VALUES],
        PLAIN_TEXT,
        ["'=1+1", '1"&A1&"'],
    ]


@pytest.mark.parametrize(
    ("query", "spoken", "line"),
    [
        ("", "fr", "007,1.5"),
        ("?lang=fr", "fr", "007,1.5"),
        ("?spreadsheet=1", "fr-CA", '"=""007""";1,5'),
        ("?spreadsheet=1&lang=fr", "en", '"=""007""";1,5'),
        ("?spreadsheet=1", "de-DE, en;q=0.5", '"=""007""";1,5'),
        ("?spreadsheet=1", "ja", '"=""007""",1.5'),
        ("?spreadsheet=1", "*", '"=""007""",1.5'),
    ],
)
def test_a_page_gets_the_readers_csv_and_a_program_the_documented_one(query, spoken, line):
    app = make_app("box", None)
    app.get("/sheet")(lambda: spreadsheet([["007", 1.5]], "sheet.csv"))
    assert (
        app.test_client().get(f"/sheet{query}", headers={"Accept-Language": spoken}).text
        == f"\ufeff{line}\r\n"
    )


def test_a_workbook_has_text_as_text_and_numbers_as_numbers_even_in_1970(monkeypatch):
    monkeypatch.setattr(time, "localtime", lambda *_: time.gmtime(0))
    data = xlsx_bytes([["name"], ["007", "=1+1", "#N/A", "a\0b", 3, 1.5, None]])
    _, row = openpyxl.load_workbook(io.BytesIO(data)).active
    assert [(cell.value, cell.data_type) for cell in row[:6]] == [
        *((text, "s") for text in ("007", "=1+1", "#N/A", "ab")),
        (3, "n"),
        (1.5, "n"),
    ]
