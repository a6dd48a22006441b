from math import dist

from playwright.sync_api import expect

from referee.geometry import SIDES
from tests.web.screens import assert_accessible
from tests.web.teach.teacher import Teacher, referee_on

CARDS = ["dribble", "super_dribble", "pass", "super_pass", "feint"]


def test_a_billon_board_is_taught_edited_and_refereed(screen, site, tmp_path):
    teacher = Teacher(site.controller(screen, "/boards/new"), "billon")
    real = teacher.real.layout
    teacher.outline_the_board("<b>Wood</b>", "Billon")
    teacher.go_on("The pitch")
    teacher.drag("Pitch", real.pitch_mm[:2])
    teacher.drag("Pitch", real.pitch_mm[2:], nth=1)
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
        table.flick((246, 42))
        table.roll("blue")
        table.flick(real.ends.away.goal_mm)

    assert referee_on(tmp_path, board_id, "billon", goal).state.score.home == 1


def test_a_striker_board_is_taught_and_refereed(screen, site, tmp_path):
    teacher = Teacher(site.controller(screen, "/boards/new"), "striker")
    page, real = teacher.page, teacher.real.layout
    teacher.outline_the_board("Shop sheet", "Card Striker")
    teacher.go_on("The squares")
    assert len(teacher.marks()) == len(real.squares)
    for square_id, role in (
        ("e1", "Shoot"),
        ("d1", "Super point"),
        ("d3", "Super point"),
        ("d2", "Long shot"),
    ):
        teacher.tap(real.square(square_id).at_mm)
        page.get_by_role("group", name="For home").get_by_text(role, exact=True).click()
    assert_accessible(page)
    for title in ("The lines", "Goals and time track", "The cards", "The pieces"):
        teacher.go_on(title)
    chips = [(kind, (100 + 40 * n, 44)) for n, kind in enumerate(("ball", "time", *["keeper"] * 3))]
    names = [*(card for card in CARDS for _ in SIDES), "left", "centre", "right", "back"]
    cards = [(f"card:{card}", (32 + 54 * (n % 7), 95 + 75 * (n // 7))) for n, card in enumerate(names)]
    places_px = teacher.show(chips + cards).pieces_px
    del places_px[3]  # Blue's flipped keeper, which is not taught and so not seen. The third is yellow's.
    for at in places_px:
        teacher.tap(at)
    teacher.type("Width, in mm", 44)
    teacher.type("Length, in mm", 62)
    board_id = teacher.check_and_save(pieces=18)
    taught = site.box.shelf.get(board_id).layout
    for square in real.squares:
        (found,) = (other for other in taught.squares if dist(other.at_mm, square.at_mm) < 3)
        assert (found.home, found.away) == (square.home, square.away)
    for side in SIDES:
        assert all(dist(at, getattr(real.goals_mm[side], zone)) < 4 for zone, at in taught.goals_mm[side])

    def goal(table):
        table.move_time(1)
        table.show("super_dribble", "pass")
        table.move_ball("e1")
        table.clear_cards()
        table.shoot("left", ["centre", "right"])

    assert referee_on(tmp_path, board_id, "striker", goal).state.score.home == 1
