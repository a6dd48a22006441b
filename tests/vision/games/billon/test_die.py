from dataclasses import replace

import pytest

from tests.touchline.simulator.scoring import Scorer
from tests.vision.games.billon.dice import PIPS
from tests.vision.games.billon.games import (
    OPEN_PITCH,
    RED_HOLE,
    assert_called_as_played,
    roll,
    scored,
    watched,
)
from tests.vision.seen import asked
from touchline.simulator.billon.dice import with_sides
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.people import SKINS
from touchline.simulator.picture.props import paint_disc, plain_face
from touchline.simulator.picture.sprites import Sprite
from vision.games.billon import newcomers
from vision.games.billon.die import Landing
from vision.games.billon.landings import Landings
from vision.games.billon.rolls import judge_roll
from vision.sighting import Sighting


def test_the_die_that_lies_there_at_first_has_not_been_rolled():
    game, table = watched()
    table.cover(table.die.last.at_mm, 0.5)
    assert not game.run().actions


def test_a_die_that_is_hidden_and_then_lit_anew_has_not_been_rolled():
    game, table = watched(flicker_hz=60)
    with table.meanwhile(0.8):
        table.lamp(0.6, 1)
    table.lean(table.die.last.at_mm, 1)
    assert not game.run().actions


def test_the_same_colour_twice_running_is_two_rolls():
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.roll("red")
    assert_called_as_played(game, game.run(0.4))


@pytest.mark.parametrize("beside_mm", [2, 5])
def test_the_same_face_may_land_where_it_lay(beside_mm):
    game, table = watched()
    table.roll("red", (150, 235))
    table.flick(RED_HOLE)
    table.roll("red", (150 + beside_mm, 235))
    assert_called_as_played(game, game.run(0.4))


def test_a_board_that_is_bumped_beside_the_die_does_not_roll_it():
    game, table = watched(fill=0.7)
    table.roll("red", (150, 300))
    table.flick(RED_HOLE)
    table.bump((9, 6), 0, 0.6)
    assert_called_as_played(game, game.run(1.5))


def test_the_first_settled_face_stands():
    game, table = watched()
    table.roll("red")
    table.wait(0.6)
    table.fiddle("blue")
    table.flick(RED_HOLE)
    seen = game.run()
    assert_called_as_played(game, seen)
    assert game.match.state.awaiting == "roll"


def test_an_ordinary_die_stands_for_the_colours():
    game, table = watched(habits={"pips"}, size_px=(1280, 720))
    table.roll("black")
    assert game.run(0.5).actions == [roll("black")]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_slanting_camera_reads_the_top_of_the_die_and_not_a_side(seed):
    game, table = watched(seed=seed, tilt_deg=45, size_px=(1280, 720))
    table.roll("blue")
    assert game.run(0.6).actions == [roll("blue")]


def test_a_white_one_on_the_print_is_read_rather_than_the_plainer_side_before_it():
    conditions = Conditions.random(23125, frozenset({"oblique", "pips", "slow", "tremble"}))
    card = Scorer("billon", conditions, rough=True).play_match(plays=1)
    assert (card.counts["right"], card.notes) == (card.plays, [])


@pytest.mark.parametrize("seed", [3011130, 3011078], ids=["wide lens", "paper slips"])
def test_a_die_beside_the_board_is_read_by_its_top_and_once(seed):
    card = scored(seed, until_t=22)
    assert card.counts["right"] == card.plays > 2
    assert not card.counts["invented"]


def test_the_top_is_read_and_not_a_side_where_a_wide_lens_has_skewed_the_die_beside_the_board():
    counts = scored(3015006, plays=1).counts
    assert (counts["right"], counts["wrong"]) == (1, 0)


def pips_of_one_colour(body, **conditions):
    game, table = watched(habits={"pips"}, size_px=(1280, 720), **conditions)
    faces = [plain_face(body) for _ in table.layout.pips]
    for number, picture in enumerate(faces, 1):
        for place in PIPS[number]:
            paint_disc(picture, (0.26 * (place % 3 - 1), 0.26 * (place // 3 - 1)), 0.09, (20, 20, 20))
    sprites = with_sides([Sprite(picture, (16, 16), 16, round=False) for picture in faces])
    table._faces = list(zip(table.layout.pips, sprites, strict=True))
    return game, table


def test_a_thrown_one_is_read_although_it_is_much_smoother_than_the_other_faces():
    game, table = pips_of_one_colour((245, 245, 245))
    table.roll("green", (150, 60))
    table.flick(RED_HOLE)
    game.run(0.3)
    game.observer._watcher._die._smooth = 18
    table.roll("red", (90, 130))
    assert game.run(1.5).actions == [roll("red")]


def test_a_die_is_found_by_its_pips_where_nothing_else_of_it_stands_out(monkeypatch):
    monkeypatch.setattr(newcomers, "find_glimpses", lambda *_: [])
    game, table = pips_of_one_colour((245, 245, 245))
    table.roll("purple", (150, 70))
    assert game.run(1.2).actions == [roll("purple")]


def test_the_players_may_change_from_the_kits_die_to_an_ordinary_one_and_are_asked_about_its_first_roll():
    game, table = watched(size_px=(1280, 720))
    table.roll("green")
    table.flick(RED_HOLE)
    table._faces = pips_of_one_colour((245, 245, 245))[1]._faces
    table.roll("purple")
    seen = game.run(1.6)
    assert (asked(seen), seen.actions[-1]) == (["which_colour"], roll("purple"))
    table.flick(OPEN_PITCH)
    table.flick((225, 140))
    table.roll("blue")
    seen = game.run(0.5)
    assert (asked(seen), seen.actions[-1]) == ([], roll("blue"))


def test_a_face_that_fits_poorly_is_asked_about_with_every_colour():
    sighting = Sighting("die:blue", (0, 0), (0, 0), 1, 0.61)
    landing = Landing(sighting, (0, 0), 9, True, 0, 1, is_face_sure=False)
    question = judge_roll(landing, ["red", "blue", "green"])
    assert [answer.actions for answer in question.answers] == [
        (roll(c),) for c in ("blue", "red", "green")
    ] + [()]


def test_a_die_that_fingers_turned_is_a_roll_once_the_players_flick():
    game, table = watched()
    table.fiddle("red" if table.die.last.sprite is not table._landed("red", (0, 0)).sprite else "blue")
    assert not game.run(0.3).actions
    table.match = table.match.after([roll("red")])
    table.flick(RED_HOLE)
    seen = game.run(0.4)
    assert ([action["do"] for action in seen.actions], seen.questions) == (["roll", "flick"], [])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_die_that_is_moved_aside_has_not_been_rolled(seed):
    game, table = watched(seed=seed, tilt_deg=35)
    table.move(table.die, (120, 60))
    assert not game.run().actions


@pytest.mark.parametrize(
    "clear",
    [lambda table: table.clear_die(), lambda table: table.take(table.die)],
    ids=["moved aside", "put out of sight"],
)
def test_a_die_that_is_put_down_with_another_face_and_cleared_away_is_asked_about_as_a_likely_roll(clear):
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.move(table.die, (150, 100), face=table._landed("blue", (0, 0)).sprite)
    table.wait(0.7)
    clear(table)
    seen = game.run(3)
    assert asked(seen) == ["which_colour"]
    assert seen.questions[0].guess == (roll("blue"),)


def test_both_flicks_are_kept_while_a_hand_hides_the_rolled_die():
    game, table = watched()
    table.roll("red", (150, 235))
    with table.meanwhile(-0.5):
        hand = table.reach((150, 215), "flat", from_deg=90)
    table.flick((225, 135))
    table.flick(RED_HOLE)
    table.withdraw(hand)
    assert [action["do"] for action in game.run().actions] == ["roll", "flick", "flick"]


def test_a_tap_while_the_die_is_away_does_not_hold_up_the_roll():
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.lose_die()
    game.run(0.5)
    game.tap({"do": "correct", "ball": [RED_HOLE[0] + 1, RED_HOLE[1]]})
    table.roll("blue", (150, 235))
    assert game.run(0.6).actions == [roll("blue")]


def test_a_roll_by_button_needs_no_die():
    game, table = watched()
    game.run(0)
    game.tap(roll("red"))
    table.flick(RED_HOLE)
    assert game.run(0.3).calls == ["success"]


def test_the_next_roll_waits_for_a_flick_that_an_arm_still_hides():
    game, table = watched([roll("red")])
    with table.meanwhile():
        table.flick(RED_HOLE, hidden_s=3.5)
    table.wait(1.8)
    table.roll("blue")
    table.wait(3)
    assert [action.get("colour") for action in game.run().actions] == [None, "blue"]


def test_a_die_that_left_the_picture_is_asked_for():
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.lose_die()
    seen = game.run(3)
    assert (len(seen.actions), seen.hint.say.code, seen.questions) == (2, "die_unseen", [])


def test_a_button_on_the_touchline_is_not_the_die():
    out = [roll("red"), {"do": "flick", "out_mm": [120, 199]}]
    game, table = watched(out, disc="button", brightness=0.5, seed=5015, size_px=(1280, 720))
    table.roll("green")
    assert game.run(0.5).actions == [roll("green")]


@pytest.mark.parametrize(
    ("habits", "at_mm"),
    [((), (150, 70)), (("mono",), (-25, 120))],
    ids=["on the pitch", "grey, off the board"],
)
def test_the_die_is_read_once_where_it_stops_and_moving_it_aside_is_no_roll(habits, at_mm):
    game, table = watched(habits=habits, size_px=(1280, 720))
    table.roll("purple", at_mm=at_mm)
    table.flick((314, 40))
    table.clear_die()
    assert_called_as_played(game, game.run(0.4))


def test_a_flick_after_a_throw_that_was_not_seen_asks_for_the_colour():
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.lose_die()
    table.flick((270, 135))
    seen = game.run(3)
    assert asked(seen) == ["roll_missed"]
    answers = {answer.actions[0]["colour"]: answer.actions for answer in seen.questions[0].answers[1:]}
    assert game.match.after(answers["blue"]).state.flicks_left == 1


def test_fingers_that_lie_still_beside_the_board_are_seldom_read_as_a_die(monkeypatch):
    game, table = watched()
    table.roll("red")
    game.run(0.4)
    sighter, searches = game.observer._watcher.sighter, []
    monkeypatch.setattr(sighter, "within", lambda *given: searches.append(given) or [])
    for x in (80, 160, 240, 320):
        hand = table.reach((x, 150), "point", from_deg=90)
        table.wait(1.5)
        table.withdraw(hand)
    game.run(0.3)
    assert len(searches) <= 1


def test_a_short_flick_is_kept_too_while_a_hand_hides_the_rolled_die():
    game, table = watched(fps=30)
    table.roll("red", (150, 235))
    with table.meanwhile(-0.5):
        hand = table.reach((150, 215), "flat", from_deg=90)
    table.flick((212, 106))
    table.flick(RED_HOLE)
    table.withdraw(hand)
    assert [action["do"] for action in game.run().actions] == ["roll", "flick", "flick"]


def test_a_die_that_rolls_under_a_hand_and_stays_there_is_asked_for_once():
    game, table = watched(fps=30)
    table.roll("red")
    table.flick(RED_HOLE)
    table.roll("blue", (150, 235))
    with table.meanwhile(-0.4):
        hand = table.reach((150, 205), "flat", from_deg=90)
        table.move_hand(hand, (150, 195), 8, 9)
    seen = game.run(4.8)
    assert asked(seen) == ["die_unseen"]
    assert (roll("blue"),) in [answer.actions for answer in seen.questions[0].answers]
    assert not game.run(3).questions


def test_a_die_that_is_held_for_long_is_not_asked_about():
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.take(table.die)
    assert not game.run(8).questions


def test_a_flick_before_the_roll_does_not_make_a_roll_of_a_die_that_the_paper_slid_away_from():
    counts = scored(31077, until_t=43).counts
    assert (counts["invented"], counts["unasked"]) == (0, 0)


def test_a_throw_after_the_die_was_only_put_down_takes_the_place_of_that_roll():
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.move(table.die, (150, 235), face=table._landed("blue", (0, 0)).sprite)
    assert game.run(3).actions[-1] == roll("blue")
    table.roll("green")
    (question,) = game.run(0.5).questions
    assert (question.ask.code, game.match.state.colour) == ("which_throw", "green")
    assert not question.answers[1].actions


def test_a_second_throw_after_a_plain_one_changes_nothing():
    game, table = watched()
    table.roll("red")
    table.flick(RED_HOLE)
    table.roll("red")
    table.roll("green")
    seen = game.run(0.5)
    assert (seen.actions[2:], seen.questions) == ([roll("red")], [])


def test_a_die_is_found_by_its_pips_although_it_lies_against_a_hand(monkeypatch):
    monkeypatch.setattr(newcomers, "find_glimpses", lambda *_: [])
    game, table = pips_of_one_colour((245, 245, 245))
    with table.meanwhile():
        table.reach((150, 84), "point", from_deg=90)
    table.roll("purple", (150, 70))
    game.run(1.5)
    assert game.observer._watcher._die.at_mm == pytest.approx((150, 70), abs=3)


@pytest.mark.parametrize(
    ("seed", "until_t"),
    [(35311, 29), (35313, 43), (35289, 42)],
    ids=["it tumbles past a marker", "a bump made it seem taken", "a finger hides its top"],
)
def test_the_die_is_neither_misread_nor_asked_for_as_it_lands(seed, until_t):
    card = scored(seed, until_t=until_t)
    assert not [note for note in card.notes if note.outcome == "wrong" or "die_unseen" in note.detail]


@pytest.mark.parametrize("beside_mm", [12, 45])
def test_the_first_throw_may_leave_the_die_near_where_it_lay_with_the_same_face(beside_mm):
    game, table = watched()
    (x, y), sprite = table.die.last.at_mm, table.die.last.sprite
    table.roll(next(colour for colour, face in table._faces if face is sprite), (x + beside_mm, y))
    assert_called_as_played(game, game.run(0.4))


@pytest.mark.parametrize("seed", [45056, 45118, 45123], ids=["a bump", "a head", "the sun"])
def test_a_die_that_lay_beside_the_board_at_first_is_not_rolled_by_what_makes_it_show(seed):
    card = scored(seed, plays=1)
    assert (card.counts["right"], card.notes) == (card.plays, [])


def test_a_short_throw_beside_the_board_that_keeps_the_face_is_not_taken_for_a_bump_of_the_board():
    card = scored(45049, plays=1)
    assert (card.counts["right"], card.notes) == (card.plays, [])


@pytest.mark.parametrize(("later_s", "is_asked"), [(0.3, True), (2, False)])
def test_a_second_sure_throw_is_asked_about_only_if_there_was_no_time_for_two(later_s, is_asked):
    landings, first = Landings(), Landing(None, (0, 140), lead=6, turned=True, left_t=0, stop_t=1)
    assert landings.roll(first) is first
    assert landings.outdoes_the_roll(replace(first, at_mm=(400, 30), stop_t=1 + later_s)) is is_asked


@pytest.mark.parametrize("seed", [3, 5])
def test_a_pale_nail_on_a_dark_finger_is_not_the_dies_square(seed):
    game, table = watched(seed=seed, size_px=(1280, 720))
    table.people = {side: replace(person, skin=SKINS[-2]) for side, person in table.people.items()}
    game.run(0.3)
    table.take(table.die)
    hand = table.reach((120, 120), "flat")
    table.wait(2)
    table.withdraw(hand)
    seen = game.run(0.5)
    assert (seen.actions, seen.questions) == ([], [])


def test_a_side_beside_a_fingernail_is_not_read_for_the_top_behind_it():
    card = scored(54478, until_t=48)
    assert (card.counts["missed"], card.counts["wrong"], card.counts["unasked"]) == (0, 0, 0)


def test_a_die_that_is_taken_from_the_edge_of_the_sun_is_missed_there_and_read_where_it_lands():
    card = scored(54553, until_t=18)
    assert (card.counts["missed"], card.counts["unasked"]) == (0, 0)


@pytest.mark.parametrize(
    ("seed", "until_t"),
    [(60034, 6), (60054, 31), (60160, 53)],
    ids=["between bold markers", "taken unseen in the sun", "burnt out but for its pips"],
)
def test_a_die_of_the_papers_colour_is_found_by_its_pips(seed, until_t):
    notes = scored(seed, until_t=until_t).notes
    assert [note for note in notes if "missed" in note.outcome + note.detail] == []


def test_a_die_is_known_to_have_gone_though_the_edge_of_a_shadow_lies_across_its_place():
    notes = scored(3066068, until_t=25).notes
    assert [note for note in notes if "missed" in note.outcome + note.detail] == []


def test_a_die_that_is_seen_to_be_thrown_may_land_in_the_pose_that_it_had():
    game, table = watched(fps=30)
    table.roll("green", (150, 235))
    table.flick(RED_HOLE)
    pose = replace(table.die.last, at_mm=(153, 235))
    table._landed = lambda *_: pose
    table.roll("green")
    assert_called_as_played(game, game.run(0.4))


def test_a_die_that_seems_taken_as_the_paper_slips_and_the_stand_sways_is_not_rolled():
    assert scored(72296, until_t=21).counts["invented"] == 0


@pytest.mark.parametrize("seed", [72092, 75055])
def test_a_fingernail_is_not_taken_for_a_die_that_has_never_been_read(seed):
    card = scored(seed, until_t=4)
    assert (card.counts["asked between plays"], card.counts["invented"]) == (0, 0)


def test_a_die_that_a_hand_hid_for_long_after_its_throw_is_not_called_without_a_question():
    game, table = watched()
    table.roll("red", (150, 235))
    table.flick(RED_HOLE)
    game.run(0.3)
    with table.meanwhile(1.1):
        table.cover((250, 235), 5.5)
    table.roll("blue", (250, 235))
    table.wait(1)
    table.fiddle("green")
    assert asked(game.run(8))[-1:] == ["which_colour"]


@pytest.mark.parametrize(
    ("seed", "until_t"),
    [(87016, 11), (87026, 15), (87004, 35.3), (90073, 5.6)],
    ids=[
        "a one beside a narrow side",
        "a sunbeam that stopped during the throw",
        "a star in its square",
        "a four that is a little like a printed symbol",
    ],
)
def test_a_die_that_lies_in_plain_view_is_called_without_a_question(seed, until_t):
    card = scored(seed, until_t=until_t)
    assert card.counts["right"] and not [note for note in card.notes if abs(note.t - until_t) < 1]


def test_as_much_of_a_lying_die_as_a_sleeve_leaves_is_no_new_roll():
    assert not scored(87127, until_t=50.3).counts["invented"]
