"""Things to take away: spreadsheets and QR codes."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

import segno
from babel import UnknownLocaleError
from babel.dates import get_month_names
from babel.numbers import get_decimal_symbol
from flask import Response, request, send_file

from device.storage.archives import ArchiveWriter
from web.common.languages import LANGUAGES, current_language

Rows = Iterable[Iterable[object]]

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
TRUTH_WORDS = ("true", "false", "vrai", "faux")
NUMBER_WORDS = {"e", "a", "p", "am", "pm", "h", "r", "s", *"年月日時分秒", "令和", "平成", "昭和"}
"""With digits beside them a spreadsheet reads an exponent, a time or a Japanese date."""
CONTROL_CHARACTERS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""XML cannot hold them."""
WIDEST_COLUMN = 60
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def spreadsheet(rows: Rows, name: str) -> Response:
    """A download as `.xlsx` or `.csv`, by the name's ending. The first row is the heading.

    A CSV is the one documented for programs, unless the request has `?spreadsheet=1`, as a page's link does.
    """
    if name.endswith(".xlsx"):
        return download(xlsx_bytes(rows), name, XLSX_TYPE)
    for_reader = request.args.get("spreadsheet") == "1"
    return download(
        readers_csv_bytes(rows, _writes_decimal_comma()) if for_reader else csv_bytes(rows), name, "text/csv"
    )


def csv_bytes(rows: Rows) -> bytes:
    """With the byte order mark that Excel needs to read UTF-8, and no text that it would run as a formula."""
    return _joined(((_without_formula(cell) for cell in row) for row in rows), ",")


def readers_csv_bytes(rows: Rows, decimal_comma: bool) -> bytes:
    """For opening with a double click. Where numbers have a decimal comma, Excel splits at semicolons."""

    def shown(cell: object) -> object:
        if isinstance(cell, float) and decimal_comma:
            return str(cell).replace(".", ",")
        if isinstance(cell, str) and _reads_as_value(cell):
            return f'="{cell}"'  # A CSV has no other way to say "text" that stays out of sight.
        return _without_formula(cell)

    return _joined((map(shown, row) for row in rows), ";" if decimal_comma else ",")


def xlsx_bytes(rows: Rows) -> bytes:
    """Text stays text and numbers stay numbers, whatever the reader's language."""
    # Imported here, since a Pi would spend a second on it at each start.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    table = [
        [CONTROL_CHARACTERS.sub("", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    ]
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Touchline")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*table, strict=False), 1):
        sheet.column_dimensions[get_column_letter(number)].width = _width(column)
    for row in table:
        cells = [WriteOnlyCell(sheet, value) for value in row]  # type: ignore[arg-type]
        for cell, value in zip(cells, row, strict=True):
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
            if row is table[0]:
                cell.font = Font(bold=True)
        sheet.append(cells)
    out = io.BytesIO()
    ExcelWriter(workbook, ArchiveWriter(out)).save()  # `workbook.save` fails while the date is 1970.
    return out.getvalue()


def download(data: bytes, name: str, content_type: str | None = None) -> Response:
    """By default its type follows from the name."""
    return send_file(io.BytesIO(data), content_type, as_attachment=True, download_name=name)


def qr_uri(text: str) -> str:
    """A QR code, as the `src` of an image."""
    return segno.make(text, micro=False).svg_data_uri(light="#fff", border=3, omitsize=True)


def _joined(rows: Rows, separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _without_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def _reads_as_value(text: str) -> bool:
    """Whether a spreadsheet might turn the text into a number, a date, a time or a truth value."""
    plain = unicodedata.normalize("NFKC", text).strip().lower()
    if not re.fullmatch(r"\(?[\w$€£¥.,][\w $€£¥%.,:/()+-]*", plain):
        return False
    words = set(re.findall(r"[^\W\d]+", plain))
    return plain in TRUTH_WORDS or (any(map(str.isdigit, plain)) and words <= NUMBER_WORDS | _month_words())


@cache
def _month_words() -> set[str]:
    """Each name of a month in our languages, and each abbreviation of it to three letters or more."""
    names = [name.lower() for language in LANGUAGES for name in get_month_names(locale=language).values()]
    return {name[:length] for name in names for length in range(3, len(name) + 1)}


def _writes_decimal_comma() -> bool:
    """By the page's language or, since a spreadsheet follows the computer's region, by the browser's."""
    for locale in (current_language(), request.accept_languages.best or "en"):
        with suppress(ValueError, UnknownLocaleError):
            if get_decimal_symbol(locale.replace("-", "_")) == ",":
                return True
    return False


def _width(column: Sequence[object]) -> int:
    """In the widths of a digit. A Japanese character takes two."""
    texts = {str(cell) for cell in column if cell is not None}
    widths = (sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text) for text in texts)
    return min(max(widths, default=0) + 2, WIDEST_COLUMN)
