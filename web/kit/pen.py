"""Drawing on a PDF page as a board file measures: millimetres from the top left, angles clockwise."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from referee.geometry import Box, Point
from referee.messages import Message, Translate
from web.kit.palette import DEFAULT_INK, INK, INKS, Colour, Ink

PLAIN, BOLD = "Kit", "KitBold"
FONT_FILES = {
    PLAIN: Path(__file__).parent / "fonts" / "MPLUSRounded1c-Medium.ttf",
    BOLD: Path(__file__).parent / "fonts" / "MPLUSRounded1c-ExtraBold.ttf",
}
HALF_CAPITAL = 0.365
"""From the baseline to the middle of a capital, as a share of the type's size."""
LEADING = 1.34
ROUND = 1
"""PDF's code for round caps and joins."""


def around(centre: Point, size: Point) -> Box:
    (x, y), (width, height) = centre, size
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


class Pen:
    """Draws one PDF. A shape has a `fill`, an outline of the colour `edge` and of `width`, or both."""

    def __init__(
        self, page_mm: Point, title: str = "", ink: Ink = INKS[DEFAULT_INK], translate: Translate = str
    ) -> None:
        self.ink, self._translate = ink, translate
        for name, file in FONT_FILES.items():
            if name not in pdfmetrics.getRegisteredFontNames():
                pdfmetrics.registerFont(TTFont(name, file))
        self._file = BytesIO()
        size = (page_mm[0] * mm, page_mm[1] * mm)
        self._canvas = Canvas(self._file, size, invariant=True, initialFontName=PLAIN)
        self._canvas.setTitle(title)
        self._canvas.setAuthor("Touchline")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._height = size[1]

    @contextmanager
    def page(self) -> Iterator[None]:
        self._canvas.transform(mm, 0, 0, -mm, 0, self._height)
        self._canvas.setLineCap(ROUND)
        self._canvas.setLineJoin(ROUND)
        yield
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    @contextmanager
    def at(self, origin: Point, scale: float = 1, turn: float = 0, mirror: bool = False) -> Iterator[None]:
        """Draws about another origin."""
        self._canvas.saveState()
        self._canvas.translate(*origin)
        self._canvas.rotate(turn)
        self._canvas.scale(-scale if mirror else scale, scale)
        yield
        self._canvas.restoreState()

    @contextmanager
    def within(self, box: Box, radius: float = 0) -> Iterator[None]:
        """Hides what is drawn outside the box."""
        self._canvas.saveState()
        outline = self._canvas.beginPath()
        outline.roundRect(box[0], box[1], box[2] - box[0], box[3] - box[1], radius)
        self._canvas.clipPath(outline, stroke=0)
        yield
        self._canvas.restoreState()

    @contextmanager
    def dashed(self, dash: float, gap: float) -> Iterator[None]:
        self._canvas.setDash([dash, gap])
        yield
        self._canvas.setDash([])

    def disc(
        self,
        at: Point,
        radius: float,
        fill: Colour | None = None,
        edge: Colour | None = None,
        width: float = 0.5,
    ) -> None:
        self._canvas.circle(*at, radius, **self._paint(fill, edge, width))

    def box(
        self,
        box: Box,
        fill: Colour | None = None,
        edge: Colour | None = None,
        width: float = 0.5,
        radius: float = 0,
    ) -> None:
        left, top, right, bottom = box
        paint = self._paint(fill, edge, width)
        if radius:
            self._canvas.roundRect(left, top, right - left, bottom - top, radius, **paint)
        else:
            self._canvas.rect(left, top, right - left, bottom - top, **paint)

    def shape(
        self,
        steps: Sequence[Sequence[float]],
        fill: Colour | None = None,
        edge: Colour | None = None,
        width: float = 0.5,
        closed: bool = True,
    ) -> None:
        """From the first point, each step is a point to go straight to or a Bézier curve's six numbers."""
        path = self._canvas.beginPath()
        path.moveTo(*steps[0])
        for step in steps[1:]:
            (path.lineTo if len(step) == 2 else path.curveTo)(*step)
        if closed:
            path.close()
        self._canvas.drawPath(path, fillMode=1, **self._paint(fill, edge, width))

    def line(self, steps: Sequence[Sequence[float]], colour: Colour = INK, width: float = 0.5) -> None:
        self.shape(steps, edge=colour, width=width, closed=False)

    def tiles(self, corners: Sequence[Point], fill: Colour) -> None:
        """Unit squares as one shape, which leaves no hairline between neighbours."""
        path = self._canvas.beginPath()
        for corner in corners:
            path.rect(*corner, 1, 1)
        self._canvas.drawPath(path, **self._paint(fill, None, 0))

    def say(self, words: str | Message) -> str:
        """A message in the kit's language. Plain text, such as a number, stays as it is."""
        return words if isinstance(words, str) else words.say(self._translate)

    def text(
        self,
        at: Point,
        words: str | Message,
        size: float,
        colour: Colour = INK,
        font: str = BOLD,
        align: float = 0.5,
        fit: float | None = None,
    ) -> None:
        """One line, level with `at` and `align` of its width to the left of it, shrunk to `fit` if wider."""
        words = self.say(words)
        width = pdfmetrics.stringWidth(words, font, size)
        scale = min(1, fit / width) if fit else 1
        with self.at(at, scale):
            self._canvas.scale(1, -1)
            self._canvas.setFont(font, size)
            self._canvas.setFillColorRGB(*self._shares(colour))
            self._canvas.drawString(-width * align, -size * HALF_CAPITAL, words)

    def paragraph(self, box: Box, words: Message, size: float, colour: Colour = INK) -> None:
        """Wraps at spaces from the top of the box, in smaller type if a translation needs it to fit."""
        left, top, right, bottom = box
        while True:
            style = ParagraphStyle("", fontName=PLAIN, fontSize=size, leading=size * LEADING)
            style.textColor = self._shares(colour)
            paragraph = Paragraph(escape(self.say(words)), style)
            height = paragraph.wrap(right - left, bottom - top)[1]
            if height <= bottom - top:
                break
            size *= 0.97
        with self.at((left, top + height)):
            self._canvas.scale(1, -1)
            paragraph.drawOn(self._canvas, 0, 0)

    def _shares(self, colour: Colour) -> tuple[float, ...]:
        return tuple(part / 255 for part in self.ink.printed(colour))

    def _paint(self, fill: Colour | None, edge: Colour | None, width: float) -> dict[str, bool]:
        if fill:
            self._canvas.setFillColorRGB(*self._shares(fill))
        if edge:
            self._canvas.setStrokeColorRGB(*self._shares(edge))
            self._canvas.setLineWidth(width)
        return {"fill": bool(fill), "stroke": bool(edge)}
