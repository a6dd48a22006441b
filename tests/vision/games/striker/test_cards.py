from dataclasses import replace

import cv2
import numpy as np

from referee.board import load_board
from tests.touchline.simulator.watched import Watched
from tests.vision.games.striker.games import (
    ball,
    board_with_slots_side_by_side,
    cards,
    lay,
    lay_both,
    time,
    watched,
)
from tests.vision.seen import asked, hinted, labels
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.pieces import Placement
from vision.games.striker.artwork import DetailView
from vision.games.striker.card_odds import HELD, CardOdds
from vision.games.striker.card_search import CardSearch
from vision.games.striker.laid_cards import LaidCards
from vision.locating import View
from vision.scene.grid import Grid
from vision.sighting import Sighting


def test_a_turn_is_called_from_clock_to_ball_and_no_card_is_reported():
    game, table = watched()
    table.move_time()
    table.show("pass", "feint")
    table.move_ball("d3")
    seen = game.run()
    assert seen.actions == [time(1), cards("pass", "feint"), ball("d3")]
    assert not seen.questions and not seen.hints
    table.wait(0.1)
    report = game.observe(next(table.frames()))
    assert set(report.pieces_mm) == {"ball", "time", "score:home", "score:away"}


def test_crooked_cards_are_read():
    game, table = watched([time(1)])
    table.show("super_pass", "pass", crooked_deg=50)
    seen = game.run()
    assert seen.actions == [cards("super_pass", "pass")]
    assert seen.calls == ["turnover"]


def test_touching_cards_are_read():
    game, table = watched([time(1)], board_with_slots_side_by_side())
    table.show("dribble", "super_pass", touching=True)
    assert game.run(0.5).actions == [cards("dribble", "super_pass")]


def test_cards_left_out_are_not_counted_again_after_a_bump_and_new_ones_on_top_are():
    game, table = watched([time(1)])
    table.show("feint", "pass")
    table.cover(table.layout.card_slots_mm.home, 0.5)
    table.move_time()
    table.wait(0.5)
    for _, card in table.cards:
        card.glide(table.t, 0.2, at_mm=(card.last.at_mm[0] + 3, card.last.at_mm[1] + 2))
    table.bump()
    assert game.run().actions == [cards("feint", "pass"), time(2)]
    table.show("dribble", "dribble")
    table.clear_cards()
    seen = game.run()
    assert seen.actions == [cards("dribble", "dribble")]
    assert not seen.questions


def test_the_same_pair_laid_on_top_of_itself_is_a_new_turn_but_only_asked_about_if_late():
    """The attacker's old card may only have been pushed."""
    game, table = watched([time(1)])
    table.show("feint", "pass")
    table.move_time()
    table.show("feint", "pass", crooked_deg=25, late_s=1.8)
    seen = game.run()
    assert seen.actions == [cards("feint", "pass"), time(2), cards("feint", "pass")]
    assert asked(seen) == ["was_it_late"]


def test_a_late_card_lets_the_attack_succeed():
    game, table = watched([time(1)])
    table.show("pass", "pass", late_s=2)
    seen = game.run()
    assert seen.actions == [cards("pass", "pass", late=True)]
    assert seen.calls == ["late"]


def test_a_card_that_is_only_a_little_late_is_a_question_and_no_fault():
    game, table = watched([time(1)])
    table.show("pass", "pass", late_s=1.05)
    seen = game.run()
    assert asked(seen) == ["was_it_late"] and seen.questions[0].evidence
    assert seen.calls == ["turnover"]


def test_cards_laid_face_down_and_turned_one_after_the_other_are_not_late():
    game, table = watched([time(1)])
    table.show("dribble", "dribble", face_down=True)
    seen = game.run()
    assert seen.actions == [cards("dribble", "dribble")]
    assert not seen.questions


def test_a_face_down_card_that_is_picked_up_to_be_turned_is_not_late():
    game, table = watched([time(1)])
    back = table.drop(table.layout.card_slots_mm.away, "card:back")
    table.drop(table.layout.card_slots_mm.home, "card:pass")
    table.wait(0.6)
    table.take(back)
    table.drop(table.layout.card_slots_mm.away, "card:pass")
    assert game.run(0.5).actions == [cards("pass", "pass")]


def test_a_card_that_was_played_before_is_refused_and_can_be_changed():
    game, table = watched([time(1), cards("super_pass", "dribble"), ball("c2"), time(2)])
    table.show("super_pass", "pass")
    seen = game.run()
    assert seen.calls == ["refused"] and seen.hint.say.code == "not_in_hand"
    _, card = table.cards[0]
    other = replace(card.last, sprite=table.stage.sprite("card:pass"))
    table.take(card)
    table.bring(other)
    seen = game.run()
    assert seen.actions == [cards("pass", "pass")]
    assert not seen.hint


def test_players_who_go_on_with_a_refused_card_are_asked_and_not_stuck():
    game, table = watched([time(1), cards("super_pass", "dribble"), ball("c2"), time(2)])
    table.show("super_pass", "feint")
    table.move_ball("d3")
    seen = game.run()
    assert labels(seen.questions[0]) == ["these_cards", "no_new_cards"]
    assert seen.actions[-2:] == [cards("super_pass", "feint"), ball("d3")]


def test_cards_that_were_tapped_in_are_not_counted_again_when_they_are_laid():
    game, table = watched([time(1)])
    game.run(0)
    game.match = game.match.play(cards("feint", "pass")).match
    table.show("feint", "pass")
    assert game.run().actions == []


def test_cards_that_were_undone_are_not_called_again_while_they_lie_there():
    game, table = watched([time(1)])
    table.show("feint", "pass")
    game.run()
    game.tap({"do": "undo"})
    assert game.run().actions == []


def test_a_card_that_cannot_be_read_is_guessed_and_is_no_new_turn_when_laid_again():
    game, table = watched([time(1)])
    table.wait(0.7)
    lay(table, "pass", "away", table.layout.card_slots_mm.away)
    foreign = cv2.resize(np.random.default_rng(1).integers(0, 255, (12, 9, 3), np.uint8), (90, 120))
    card = replace(
        table.stage.sprite("card:pass"), face=cv2.threshold(foreign, 127, 255, cv2.THRESH_BINARY)[1]
    )
    blot, _ = table.bring(Placement(card, table.layout.card_slots_mm.home, 0))
    seen = game.run(3)
    assert hinted(seen) == ["card_unreadable"] and asked(seen) == ["which_card"]
    assert seen.actions == [cards("dribble", "pass")] and labels(seen.questions[0])[-1] == "lay_it_again"
    table.take(blot)
    lay(table, "dribble", "home", table.layout.card_slots_mm.home)
    seen = game.run(3)
    assert not seen.actions and not seen.questions


def test_the_same_pair_straight_after_both_slots_were_cleared_is_a_new_turn():
    game, table = watched([time(1)])
    table.show("pass", "pass")
    table.clear_cards()
    table.show("pass", "pass")
    assert game.run().actions == [cards("pass", "pass")] * 2


def test_a_card_that_glare_may_have_hidden_is_asked_about_and_not_called_late():
    game, table = watched([time(1)], brightness=1.4)
    table.show("pass", "pass", late_s=2)
    seen = game.run()
    assert asked(seen) == ["was_it_late"]
    assert seen.calls == ["turnover"]


def test_a_card_that_shows_again_exactly_where_it_was_is_no_new_card():
    """As when an arm of the paper's own colour has hidden it."""
    game, table = watched([time(1)])
    card, _ = lay_both(table, *(("pass", table.layout.card_slots_mm[side]) for side in ("home", "away")))
    table.wait(0.5)
    table.take(card)
    table.wait(2)
    lay(table, "pass", "home", table.layout.card_slots_mm.home)
    seen = game.run(3.5)
    assert seen.actions == [cards("pass", "pass")]
    assert not seen.questions


def test_cards_with_little_ink_are_read_and_do_not_make_those_under_them_new():
    conditions = Conditions(fps=15, size_px=(854, 480), edition="low", faded=0.6, brightness=0.6)
    game = Watched("striker", conditions, [time(1)])
    table = game.table
    table.show("dribble", "dribble")
    table.move_time()
    table.show("pass", "pass")
    table.wait(1)
    table.clear_cards()
    seen = game.run()
    assert seen.actions == [cards("dribble", "dribble"), time(2), cards("pass", "pass")]
    assert not seen.questions


def test_a_face_down_card_that_could_not_be_read_is_not_called_late(monkeypatch):
    look = CardSearch.look

    def without_backs(search, *given):
        found = look(search, *given)
        return found and [card for card in found if card.kind != "card:back"]

    monkeypatch.setattr(CardSearch, "look", without_backs)
    monkeypatch.setattr(LaidCards, "unreadable", [])
    game, table = watched([time(1)])
    turn_over = table.turn_over
    table.turn_over = lambda *given: table.wait(1.2) or turn_over(*given)
    table.show("dribble", "dribble", face_down=True)
    seen = game.run()
    assert (asked(seen), seen.actions) == (["was_it_late"], [cards("dribble", "dribble")])


def test_the_top_card_of_a_fan_that_has_become_part_of_the_table_is_still_held():
    grid = Grid(View.from_corners([(40, 40), (640, 40), (640, 450), (40, 450)], (420, 297), (680, 490)))
    nothing = np.zeros(grid.shape, np.uint8)
    view = DetailView(0, grid, *[nothing] * 5)
    odds = CardOdds(load_board("striker").layout.card_slots_mm)
    top = Sighting("card:pass", (210, 330), (0, 0), 1, 0.95, size_mm=(44, 62), is_disc=False, scale=1.08)
    assert odds.held_cost(top, view, nothing) > HELD > odds.held_cost(replace(top, scale=1), view, nothing)
