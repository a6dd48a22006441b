"""Teaching a sheet that the box has never seen, in order and out of it."""

from math import dist

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.vision.teaching.sheets import SIZE_MM, in_photo, on_a_table, sheet, with_pieces
from tests.web.boxes import open_box, serving
from tests.web.teach.teacher import Teacher

SHEET = sheet(10)
LAYOUT_STEPS = ("The lines", "Goals and time track", "The cards", "The pieces")


def at_the_squares(page):
    teacher = Teacher(page, "striker")
    teacher.arrive("The empty board")
    teacher.press("Card Striker")
    teacher.upload(on_a_table(SHEET.pixels))
    teacher.arrive("Its corners")
    teacher.type("From 1 to 2, in mm", SIZE_MM[0])
    teacher.type("From 2 to 3, in mm", SIZE_MM[1])
    teacher.go_on("The squares")
    return teacher


@pytest.fixture
def teacher(screen, site):
    return at_the_squares(site.controller(screen, "/boards/new"))


def show_pieces(teacher):
    flat, places_mm = with_pieces(SHEET.pixels)
    teacher.upload(on_a_table(flat))
    expect(teacher.page.get_by_text("Tap the middle of: Ball")).to_be_visible()
    teacher.arrive("The pieces")
    return [in_photo(at) for at in places_mm]


def test_a_sheet_of_21_squares_is_taught_in_30_taps(teacher, site):
    for title in LAYOUT_STEPS:
        teacher.go_on(title)
    for at in show_pieces(teacher):
        teacher.tap(at)
    layout = site.box.shelf.get(teacher.check_and_save(pieces=18)).layout
    assert (teacher.taps, teacher.drags) <= (30, 0)
    index = {one.id: np.argmin([dist(one.at_mm, at) for at in SHEET.squares]) for one in layout.squares}
    assert sorted(index.values()) == list(range(21))
    for found, drawn in ((layout.dribble_lines, SHEET.solid), (layout.pass_lines, SHEET.dotted)):
        assert {tuple(sorted(index[end] for end in line)) for line in found} == drawn
    zones = [at for goal in (layout.goals_mm.home, layout.goals_mm.away) for _, at in goal]
    assert all(min(dist(at, zone) for zone in zones) < 4 for at in SHEET.goal_zones)
    assert min(dist(a, b) for n, a in enumerate(zones) for b in zones[:n]) > 22
    assert layout.turns == 12


def test_the_layout_follows_the_size_and_outlives_back_and_reload_but_not_a_turn(teacher):
    page, mark = teacher.page, (275, 350)

    def has_mark(scale=1):
        return any(
            dist(one["at_mm"], np.multiply(mark, (scale, 1))) < 2 for one in teacher.layout()["squares"]
        )

    teacher.tap(mark)
    teacher.go_on("The lines")
    page.reload()
    teacher.arrive("The lines")
    for title in ("The squares", "Its corners"):
        page.go_back()
        teacher.arrive(title)
    teacher.type("From 1 to 2, in mm", 55)
    teacher.press("Turn the numbers")
    teacher.press("Next")
    teacher.problem("42 cm is 420")
    for _ in range(3):
        teacher.press("Turn the numbers")
    teacher.type("From 1 to 2, in mm", 561)
    teacher.go_on("The squares")
    assert has_mark(561 / 550)

    teacher.tap(np.add(SHEET.squares[0], (23, 0)).tolist())
    teacher.press("Next")
    teacher.problem("Two squares overlap. Move or remove one")
    teacher.press("Back")
    teacher.arrive("Its corners")
    for _ in range(2):
        teacher.press("Turn the numbers")
    teacher.go_on("The squares")
    assert len(teacher.layout()["squares"]) == 21

    page.goto(page.url.replace("/new", ""))
    page.get_by_role("link", name="Teach a board").click()
    teacher.arrive("The empty board")
    expect(page.get_by_role("button", name="Billon")).to_have_attribute("aria-pressed", "true")
    teacher.press("Go on with “My board”")
    teacher.arrive("The squares")


def test_wrong_pictures_and_bare_board_are_refused_and_no_tap_is_swallowed(teacher):
    for title in LAYOUT_STEPS:
        teacher.go_on(title)
    close_up = cv2.resize(with_pieces(SHEET.pixels)[0][100:380, 100:600], (1280, 720))
    other_board = on_a_table(cv2.imread(str(teacher.real.path.parent / teacher.real.photo.file)))
    for wrong in (close_up, other_board):
        teacher.upload(wrong)
        teacher.problem("does not show this board")
    places_px = show_pieces(teacher)
    teacher.tap(in_photo((480, 355)))
    teacher.problem("That is the bare board")
    teacher.tap(places_px[4])
    teacher.tap(np.add(places_px[4], (14, 0)).tolist())
    assert [name for name, _ in teacher.marks()] == ["Ball", "Time chip"]

    apart_px = dist(*map(teacher.on_screen, places_px[:2]))
    teacher.page.get_by_role("button", name="Zoom in").click()
    assert dist(*map(teacher.on_screen, places_px[:2])) > 1.5 * apart_px
    teacher.tap(places_px[7])
    assert dist(teacher.marks()[-1][1], places_px[7]) < 2


def test_teaching_outlives_a_restart_and_can_end_with_a_board_for_taps_alone(screen, tmp_path):
    with open_box(tmp_path) as box, serving(box) as site:
        teacher = at_the_squares(site.controller(screen, "/boards/new"))
        teacher.tap((275, 350))
        teacher.press("Remove")
    with open_box(tmp_path) as box, serving(box, site.port):
        for title in LAYOUT_STEPS:
            teacher.go_on(title)
        show_pieces(teacher)
    with open_box(tmp_path) as box, serving(box, site.port) as site:
        teacher.page.reload()
        teacher.arrive("The empty board")
        teacher.problem("Please take it again")
        teacher.upload(on_a_table(SHEET.pixels))
        teacher.arrive("Its corners")
        for title in ("The squares", *LAYOUT_STEPS):
            teacher.go_on(title)
        board_id = teacher.save("No camera: save it for taps alone")
        site.new_match(board=board_id)
        site.play({"do": "start", "team": "home"}, {"do": "cards", "home": "pass", "away": "pass"})
    assert [file.name for file in (tmp_path / "boards" / board_id).iterdir()] == ["board.toml"]


def test_an_ordinary_die_needs_no_picture_and_no_tray(screen, site):
    teacher = Teacher(site.controller(screen, "/boards/new"), "billon")
    teacher.outline_the_board("Wood", "Billon")
    for title in ("The pitch", "The holes", "Goals and marks", "The die"):
        teacher.go_on(title)
    teacher.press("Dots")
    teacher.page.get_by_role("combobox").first.select_option("purple")
    teacher.go_on("The pieces")
    layout = site.box.shelf.get(teacher.check_and_save(pieces=0)).layout
    assert (layout.pips[0], layout.die_tray_mm) == ("purple", None)
