"""Things to take away: spreadsheets and QR codes."""

import csv
import io
from collections.abc import Iterable

import segno
from flask import Response, send_file

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """With the byte order mark that Excel needs to read UTF-8, and no text that it would run as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def download(data: bytes, name: str) -> Response:
    """Its type follows from the name."""
    return send_file(io.BytesIO(data), as_attachment=True, download_name=name)


def qr_uri(text: str) -> str:
    """A QR code, as the `src` of an image."""
    return segno.make(text, micro=False).svg_data_uri(light="#fff", border=3, omitsize=True)
