"""Last turn's cards are never counted again, and their twins are never passed over in silence."""

import pytest

from tests.vision.games.striker.games import cards, lay, lay_both, time, watched
from tests.vision.seen import asked, labels


@pytest.mark.parametrize("mishap", ["turn_board", "bump"])
def test_cards_that_stay_on_the_table_while_the_board_moves_are_no_new_turn(mishap):
    game, table = watched([time(1)])
    lay_both(table, ("feint", (-25, 150), 10), ("feint", (415, 110), 190))
    table.wait(0.5)
    getattr(table, mishap)()
    table.wait(2)
    table.bump((4, 3), 0)
    seen = game.run(3.5)
    assert seen.actions == [cards("feint", "feint")] and not seen.questions


def test_the_same_pair_in_other_places_long_after_the_table_was_cleared_is_a_new_turn():
    game, table = watched([time(1)])
    table.show("pass", "pass")
    table.clear_cards()
    table.wait(3)
    lay_both(table, ("pass", (85, 190), 10), ("pass", (320, 45), 190))
    seen = game.run()
    assert seen.actions == [cards("pass", "pass")] * 2 and not seen.questions


def test_twins_that_may_be_a_turn_are_asked_about_though_they_have_been_cleared_away():
    game, table = watched([time(1)])
    table.show("pass", "pass")
    table.wait(0.5)
    table.show("pass", "pass", crooked_deg=40)
    table.wait(0.8)
    table.clear_cards()
    seen = game.run(3)
    assert asked(seen)[0] == "do_cards_count" and seen.actions == [cards("pass", "pass")] * 2


def test_a_card_that_came_and_went_alone_is_asked_about_once():
    game, table = watched([time(1)])
    card = lay(table, "pass", "home", table.layout.card_slots_mm.home)
    table.wait(0.8)
    table.take(card)
    seen = game.run(2)
    assert asked(seen) == ["turn_unseen"] and labels(seen.questions[0])[0] == "no_turn"
    assert (cards("pass", "feint"),) in [answer.actions for answer in seen.questions[0].answers]
    table.show("dribble", "feint")
    seen = game.run()
    assert seen.actions == [cards("dribble", "feint")] and not seen.questions


def test_a_card_that_went_uncounted_is_asked_about_before_the_next_pair_is_ruled_on():
    game, table = watched([time(1)])
    card = lay(table, "pass", "home", table.layout.card_slots_mm.home)
    table.wait(0.5)
    table.take(card)
    table.show("dribble", "feint")
    seen = game.run()
    assert asked(seen) == ["turn_unseen"] and seen.actions == [cards("dribble", "feint")]


def test_an_old_card_that_is_pushed_does_not_make_the_next_defence_late():
    game, table = watched([time(1)])
    frames = table.layout.card_slots_mm
    home, _ = lay_both(table, ("feint", frames.home), ("pass", frames.away))
    table.move_time(2)
    table.move(home, (frames.home[0] + 12, frames.home[1]), side="home")
    table.wait(1.2)
    lay(table, "dribble", "away", frames.away)
    assert "late" not in game.run().calls


def test_a_card_that_may_be_the_twin_of_an_uncounted_one_does_not_make_its_partner_late():
    game, table = watched([time(1)])
    frames = table.layout.card_slots_mm
    card = lay(table, "pass", "home", frames.home)
    table.wait(1)
    table.take(card)
    lay_both(table, ("pass", (frames.home[0] + 50, frames.home[1] + 30)), ("dribble", frames.away))
    seen = game.run(1.5)
    assert seen.actions[-1] == cards("pass", "dribble")


def piled_up():
    """Two turns' cards lie in two piles, and the clock shows the third."""
    game, table = watched([time(1)])
    frames = table.layout.card_slots_mm
    lay_both(table, ("feint", frames.home, -8), ("feint", frames.away, 172))
    table.move_time(2)
    tops = lay_both(table, ("pass", frames.home, 0), ("pass", frames.away, 180))
    table.move_time(3)
    assert [action["do"] for action in game.run().actions].count("cards") == 2
    return game, table, tops


def test_the_twin_of_a_buried_card_is_not_passed_over_when_it_lands_just_where_that_one_lies():
    game, table, _ = piled_up()
    (home_x, home_y), (away_x, away_y) = table.layout.card_slots_mm.home, table.layout.card_slots_mm.away
    lay_both(table, ("pass", (home_x + 4, home_y + 4), 8), ("feint", (away_x + 2, away_y), 172))
    assert cards("pass", "feint") in game.run(3.5).actions


def test_cards_that_show_again_when_the_tops_of_their_piles_are_taken_are_no_new_turn():
    game, table, (home, away) = piled_up()
    table.at_once((lambda: table.take(home, "home"), lambda: table.take(away, "away")), 0.15)
    seen = game.run(3.5)
    assert not seen.actions and not seen.questions
