import re
from collections import Counter
from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest
from fontTools.ttLib import TTFont

from referee.board import load_board
from referee.inputs import InputError
from tests.web.kit.pictures import POINTS_A_MM, rasterise, samples
from web.common.languages import LANGUAGES, translator
from web.kit import pen
from web.kit.designs import DESIGNS
from web.kit.pdf import PAPERS, board_sheets, cut_outs, kit_pdf, rules_pdf

PX_PER_MM = 3
PRINTER_MARGINS_MM = {"a4": 5, "a3": 6, "letter": 6.35}
SMALLEST_TYPE_MM = 2.6
games = pytest.mark.parametrize("game", DESIGNS)
papers = pytest.mark.parametrize("paper", PAPERS)


@cache
def printed(game, paper, ink="colour"):
    pdf = kit_pdf(game, paper, ink=ink)
    return [rasterise(pdf, page, PX_PER_MM) for page in range(len(pypdfium2.PdfDocument(pdf)))]


def cut(page, box_mm):
    left, top, right, bottom = np.array(box_mm) * PX_PER_MM
    middle = ((left + right - 1) / 2, (top + bottom - 1) / 2)
    return cv2.getRectSubPix(page, (round(right - left), round(bottom - top)), middle)


def unlikeness(first, second):
    return cv2.absdiff(cv2.blur(first, (5, 5)), cv2.blur(second, (5, 5)))


@games
@papers
def test_the_print_fits_the_printer_and_is_what_the_camera_expects(game, paper):
    pages = printed(game, paper)
    margin = int(PRINTER_MARGINS_MM[paper] * PX_PER_MM)
    for page in pages:
        assert np.array(page.shape[1::-1]) / PX_PER_MM == pytest.approx(PAPERS[paper].size_mm, abs=0.2)
        border = page.copy()
        border[margin:-margin, margin:-margin] = 255
        assert border.min() > 200

    board = load_board(game)
    sheets = board_sheets(game, paper)
    assert len(sheets) == (1 if paper == "a3" else len(DESIGNS[game].seams_mm) + 1)
    joined = np.hstack([cut(pages[sheet.page], sheet.box_mm) for sheet in sheets])
    assert unlikeness(joined, cv2.imread(str(board.path.parent / board.photo.file))).max() < 60

    taught = {(kind, face): pixels for kind, face, pixels in samples(game)}
    pieces = [piece for piece in cut_outs(game, paper) if piece.kind != "puck"]
    assert {(piece.kind, piece.face) for piece in pieces} == set(taught)
    for piece in pieces:
        inside = np.s_[12:-12, 12:-12] if piece.round else np.s_[4:-4, 4:-4]
        difference = unlikeness(cut(pages[piece.page], piece.box_mm), taught[piece.kind, piece.face])
        assert difference[inside].mean() < 8, piece


@games
def test_mono_has_no_colour_and_low_saves_a_fifth_of_the_ink(game):
    assert all(np.ptp(page, axis=2).max() <= 2 for page in printed(game, "a3", "mono"))
    full, low = (sum(255 - page.mean() for page in printed(game, "a3", ink)) for ink in ("colour", "low"))
    assert low < 0.8 * full


@pytest.mark.parametrize(("game", "words"), [("billon", "Unless you rolled green"), ("striker", "Who wins?")])
def test_the_rules_are_one_page_of_their_own_too(game, words):
    (page,) = pypdfium2.PdfDocument(rules_pdf(game))
    assert words in " ".join(page.get_textpage().get_text_range().split())


def test_striker_has_every_piece_and_each_folds_on_to_its_back():
    pieces = cut_outs("striker")
    deck = load_board("striker").layout.deck
    cards = Counter((piece.kind, piece.face) for piece in pieces if not piece.round)
    assert cards == {
        **{(f"card:{card}", side): count for card, count in deck.items() for side in (0, 1)},
        **{(f"card:{card}", 0): 1 for card in ("left", "centre", "right", "super_shot")},
        ("card:back", 0): 20,
    }
    strips = {}
    for piece in pieces:
        strips.setdefault((piece.page, piece.box_mm[0] > 105), []).append(piece)
    chips = Counter()
    for strip in strips.values():
        fold = np.mean([piece.box_mm[::2] for piece in strip])
        for front in (piece for piece in strip if piece.box_mm[2] < fold):
            left, top, right, bottom = front.box_mm
            folded = pytest.approx((2 * fold - right, top, 2 * fold - left, bottom))
            (back,) = (piece for piece in strip if piece.box_mm == folded)
            assert back.kind == (front.kind if front.round else "card:back")
            chips[front.kind, front.face, back.face] += front.round
    assert +chips == {
        ("ball", 0, 1): 2,
        ("keeper", 0, 1): 2,
        ("keeper", 2, 3): 2,
        **{(kind, 0, 0): 1 for kind in ("time", "star", "score:home", "score:away")},
    }


@games
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_word_is_translated_legible_and_has_its_glyphs(game, language, monkeypatch):
    written, sizes, asked = [], [], []
    text, draw_on = pen.Pen.text, pen.Paragraph.drawOn

    def note_text(self, at, words, *args, **options):
        written.append(self.say(words))
        text(self, at, words, *args, **options)

    def note_paragraph(self, *args):
        sizes.append(self.style.fontSize)
        draw_on(self, *args)

    def translate(english):
        asked.append((english, translator(language)(english)))
        return asked[-1][1]

    monkeypatch.setattr(pen.Pen, "text", note_text)
    monkeypatch.setattr(pen.Paragraph, "drawOn", note_paragraph)
    kit_pdf(game, "a4", translate)

    characters = set("".join(written + [words for _, words in asked]))
    for file in pen.FONT_FILES.values():
        missing = characters - set(map(chr, TTFont(file).getBestCmap()))
        assert not missing, "add them in tests/web/kit/subset_fonts.py"
    assert min(sizes) >= SMALLEST_TYPE_MM
    if language != "en":
        assert {english for english, words in asked if english == words} <= {
            "Billon",
            "Card Striker",
            "Super point",
            *("DRIBBLE", "STOP DRIBBLE", "CENTRE", "SUPER"),
        }
    if language == "ja":
        latin = set(re.findall("[A-Za-z]+", " ".join(written + [words for _, words in asked])))
        assert latin <= {"Touchline", "PK", "m", "cm", "mm"}


def test_the_pdf_is_vector_art_with_its_own_fonts_and_text_that_can_be_read_out():
    pdf = kit_pdf("billon", "a3", translator("ja"))
    assert b"/Subtype /Image" not in pdf
    fonts = re.findall(rb"/BaseFont /(\S+)", pdf)
    assert len(fonts) == pdf.count(b"/FontFile2") > 0
    rules = pypdfium2.PdfDocument(pdf)[1]
    assert rules.get_size() == pytest.approx(np.array([420, 297]) * POINTS_A_MM)
    assert "PK戦" in rules.get_textpage().get_text_range()


@pytest.mark.parametrize(
    ("game", "paper", "error"),
    [("chess", "a4", "game: must be one of: billon, striker"), ("billon", "a5", "paper: must be one of: a4")],
)
def test_an_unknown_game_or_paper_is_named(game, paper, error):
    with pytest.raises(InputError, match=error):
        kit_pdf(game, paper)
