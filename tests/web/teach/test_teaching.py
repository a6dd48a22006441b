from math import dist

import pytest
from playwright.sync_api import expect

from referee.geometry import SIDES
from tests.web.boxes import open_box, serving
from tests.web.screens import assert_accessible
from tests.web.teach.teacher import Teacher, referee_on

ROLES = {"centre": "Kick-off", "shoot": "Shoot", "long_shot": "Long shot", "super_point": "Super point"}
ZONES = {
    "left": "Left",
    "centre": "Centre",
    "right": "Right",
    "long_left": "Long, left",
    "long_right": "Long, right",
}
CARDS = ["dribble", "super_dribble", "pass", "super_pass", "feint", "left", "centre", "right", "back"]


@pytest.fixture
def site(tmp_path):
    with open_box(tmp_path) as box, serving(box) as site:
        yield site


def test_a_billon_board_is_taught_edited_and_refereed(screen, site, tmp_path):
    teacher = Teacher(site.controller(screen, "/boards/new"), "billon")
    real = teacher.real.layout
    teacher.outline_the_board("<b>Wood</b>", "Billon")
    teacher.go_on("The pitch")
    for label, box in (("Pitch", real.pitch_mm), ("Die tray", real.die_tray_mm)):
        teacher.drag(label, box[:2])
        teacher.drag(label, box[2:], nth=1)
    teacher.go_on("The holes")
    assert sorted(name for name, _ in teacher.marks()) == sorted(hole.colour for hole in real.holes)
    teacher.tap((196, 30))
    teacher.press("Remove")
    teacher.go_on("Goals and marks")
    for n, side in enumerate(SIDES):
        teacher.drag("Penalty spot", real.ends[side].penalty_mm, n)
        teacher.drag("6 m", real.ends[side].six_metre_mm, n)
    teacher.drag("Centre spot", real.centre_mm)
    teacher.go_on("The die")
    assert_accessible(teacher.page)
    teacher.go_on("The pieces")
    faces = list(dict.fromkeys(name for name in real.die if name != "green"))
    photo = teacher.show(
        [("puck", (196, 150)), *((f"die:{face}", (70 + 60 * n, 65)) for n, face in enumerate(faces))]
    )
    teacher.press("Next")
    expect(teacher.page.get_by_role("alert")).to_contain_text("The camera has not been shown: Die")
    for label, at in zip(["Puck", *(f"Die: {face}" for face in faces)], photo.pieces_px, strict=True):
        teacher.press(label)
        teacher.tap(at)
    for label in ("Width, in mm", "Length, in mm", "Thickness, in mm"):
        teacher.type(label, 20)
    board_id = teacher.check_and_save(pieces=6)

    teacher.page.goto(teacher.page.url.split("/setup")[0] + "/boards")
    expect(teacher.page.get_by_role("heading", name="<b>Wood</b>")).to_be_visible()
    assert_accessible(teacher.page)
    teacher.page.get_by_role("link", name="Edit").click()
    teacher.type("Name of the board", "Wood")
    for title in ("Its corners", "The pitch", "The holes", "Goals and marks", "The die", "The pieces"):
        teacher.go_on(title)
    assert teacher.check_and_save(pieces=6) == board_id
    taught = site.box.shelf.get(board_id)
    assert (taught.name, taught.markers) == ("Wood", ())
    assert all(dist(taught.layout.hole_at(hole.at_mm).at_mm, hole.at_mm) < 2 for hole in real.holes)

    def goal(table):
        table.roll("red")
        table.flick((255, 70))
        table.flick(real.ends.away.goal_mm)

    assert referee_on(tmp_path, board_id, "billon", goal).state.score.home == 1


def test_a_striker_board_is_taught_and_refereed(screen, site, tmp_path):
    teacher = Teacher(site.controller(screen, "/boards/new"), "striker")
    page, real = teacher.page, teacher.real.layout
    teacher.outline_the_board("Shop sheet", "Card Striker")
    teacher.go_on("The squares")
    teacher.press("Next")
    expect(page.get_by_role("alert")).to_be_visible()
    for _, at in teacher.marks():
        if all(dist(at, square.at_mm) > 3 for square in real.squares):
            teacher.tap(at)
            teacher.press("Remove")
    teacher.type("Across, in mm", real.square_diameter_mm)
    for square in real.squares:
        teacher.tap(square.at_mm)
        for side in (side for side in SIDES if square.role(side)):
            page.get_by_role("group", name=f"For {side}").get_by_text(
                ROLES[square.role(side)], exact=True
            ).click()
    assert_accessible(page)
    teacher.go_on("The lines")
    for pen, lines in (("Thick: dribble", real.dribble_lines), ("Dotted: pass", real.pass_lines)):
        teacher.press(pen)
        for start, end in lines:
            for square in (start, end, end):
                teacher.tap(real.square(square).at_mm)
    teacher.go_on("Goals, track and cards")
    teacher.type("Turns in a half", 12)
    places = {("Time 0", 0): real.time_track_mm[0], ("Time 12", 0): real.time_track_mm[-1]}
    for n, side in enumerate(SIDES):
        places |= {(side.title(), 0): real.card_slots_mm[side]}
        places |= {(label, n): getattr(real.goals_mm[side], zone) for zone, label in ZONES.items()}
    for (label, n), at in places.items():
        teacher.drag(label, at, n)
    teacher.go_on("The cards")
    teacher.go_on("The pieces")
    chips = [(kind, (120 + 40 * n, 30)) for n, kind in enumerate(("ball", "time", "keeper"))]
    cards = [
        (f"card:{card}", (32 + 54 * (n % 7), 95 + 75 * (n // 7))) for n, card in enumerate(CARDS + CARDS[:5])
    ]
    photo = teacher.show(chips + cards)
    for at in photo.pieces_px[:12]:
        teacher.tap(at)
    teacher.type("Width, in mm", 44)
    teacher.type("Length, in mm", 62)
    for card, at in zip(CARDS, photo.pieces_px[12:], strict=False):
        teacher.press(card.replace("_", " ").capitalize())
        teacher.tap(at)
    board_id = teacher.check_and_save(pieces=17)

    def goal(table):
        table.move_time(1)
        table.show("super_dribble", "pass")
        table.move_ball("e1")
        table.clear_cards()
        table.shoot("left", ["centre", "right"])

    assert referee_on(tmp_path, board_id, "striker", goal).state.score.home == 1
