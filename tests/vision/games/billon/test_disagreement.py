from dataclasses import replace
from math import dist

import pytest

from tests.vision.games.billon.games import (
    CENTRE,
    GOAL,
    OPEN_PITCH,
    RED_HOLE,
    TO_FLICK,
    TO_SHOOT,
    flick,
    scored,
    watched,
)
from tests.vision.seen import asked, labels
from vision.games.billon.disagreement import where_is_it, which_is_right
from vision.games.billon.explanations import Explanation, How
from vision.games.billon.moves import Move
from vision.games.billon.puck_judge import PuckJudge
from vision.games.billon.tracker import Tracker
from vision.games.billon.trail import Fix, Trail
from vision.games.billon.wording import OVER_TOUCHLINE
from vision.reports import Deed


def test_a_missed_move_shows_both_places_and_the_table_can_be_accepted():
    game, table = watched(TO_FLICK)
    with table.meanwhile():
        table.drop_out(4)
    table.carry(OPEN_PITCH)
    seen = game.run(3.5)
    (question,) = seen.questions
    assert labels(question) == ["puck_put_back", "was_a_flick", "two_flicks", "puck_accept"]
    assert not seen.actions
    assert seen.hint.to_mm == CENTRE
    assert dist(seen.hint.from_mm, OPEN_PITCH) < 3
    twice = game.match.after(question.answers[2].actions).state
    assert (twice.attacker, dist(twice.ball, OPEN_PITCH) < 3) == ("away", True)
    game.tap(*question.answers[-1].actions)
    table.flick(GOAL)
    assert game.run(0.3).calls == ["goal"]


def test_an_unheeded_hint_becomes_a_question_within_3_s():
    game, table = watched()
    table.carry(OPEN_PITCH)
    seen = game.run(3)
    assert asked(seen) == ["puck_elsewhere"]
    assert labels(seen.questions[0]) == ["puck_put_back", "puck_accept"]
    assert not game.run(3).questions


def test_a_puck_that_vanishes_from_a_wrong_place_is_asked_about_anew():
    game, table = watched(TO_FLICK)
    table.carry(OPEN_PITCH)
    assert asked(game.run(3)) == ["puck_elsewhere"]
    table.ball.set(table.t, replace(table.ball.last, present=False))
    (question,) = game.run(3).questions
    assert not question.guess and "over_touchline" in labels(question)
    assert not game.run(3).questions


def test_a_flick_out_of_play_from_where_a_refused_move_ended_is_asked_about_at_once():
    game, table = watched(TO_FLICK, fps=30)
    table.push(OPEN_PITCH)
    assert game.run(0.4).hint.say.code == "not_a_flick"
    table.flick((290, 260))
    (question,) = game.run(0.6).questions
    assert question.ask.code == "flicked_from_elsewhere"
    assert [[*action][1] for action in question.answers[-1].actions] == ["rest_mm", "out_mm"]


@pytest.mark.parametrize(("to_mm", "is_asked"), [(GOAL, True), ((290, 70), False)])
def test_a_move_that_only_just_passed_for_a_push_is_asked_about_if_it_ends_in_the_goal(to_mm, is_asked):
    game, _ = watched(TO_SHOOT)
    path_mm = OPEN_PITCH, OPEN_PITCH, to_mm
    explanations = [Explanation(How.PUSHED, 23, path_mm, 0, 1), Explanation(How.FLICKED, 20, path_mm, 0, 1)]
    move = Move.weighed(Fix(0, OPEN_PITCH, 1, 5.5), Fix(1, to_mm, 1, 5.5), explanations, 1)
    assert (PuckJudge(None, None, None)._moved(None, move, game.match) is not None) == is_asked


def test_a_puck_that_is_carried_to_the_centre_is_asked_about_at_once_as_a_goal_may_have_been_hidden():
    game, table = watched(TO_SHOOT)
    table.carry(CENTRE)
    (question,) = game.run(0.3).questions
    assert labels(question)[0] == "puck_put_back"
    assert any(game.match.after(one.actions).state.score.home == 1 for one in question.answers)


def test_a_shot_that_was_hidden_until_the_puck_lay_on_the_other_penalty_spot_is_asked_about():
    assert scored(58168, until_t=67).counts["missed"] == 0


def test_the_question_comes_in_time_although_hands_keep_moving():
    game, table = watched(TO_FLICK, habits={"hover"}, seed=3)
    table.carry((130, 60))
    assert asked(game.run(3)) == ["puck_elsewhere"]


def test_a_question_about_the_table_is_answered_by_putting_the_puck_back():
    game, table = watched(TO_FLICK)
    table.carry(OPEN_PITCH)
    seen = game.run(3)
    assert (seen.questions[0].answered_by, seen.in_order) == (Deed.PUT_BACK, False)
    table.put_back()
    assert game.run(0.3).in_order


def test_a_puck_that_is_put_on_the_six_metre_mark_is_guessed_to_have_been_out():
    game, table = watched(TO_FLICK)
    table.take(table.ball)
    table.carry(table.layout.ends.away.six_metre_mm)
    seen = game.run(0.5)
    assert labels(seen.questions[-1])[0] == "over_goal_line"
    assert seen.calls == ["out", "turnover"]


def test_a_roll_shows_that_the_players_took_the_move_for_a_flick():
    game, table = watched(TO_FLICK)
    table.push(RED_HOLE)
    table.match = table.match.after([flick(RED_HOLE)])
    table.roll("blue")
    seen = game.run(0.5)
    assert labels(seen.questions[0])[0] == "was_a_flick"
    assert [action["do"] for action in seen.actions] == ["flick", "roll"]


def test_players_who_play_on_from_the_wrong_place_are_not_left_behind():
    game, table = watched(TO_FLICK)
    table.carry((130, 135))
    table.flick(OPEN_PITCH)
    seen = game.run(0.3)
    assert (asked(seen), seen.actions) == (["flicked_from_elsewhere"], [])
    table.flick(RED_HOLE)
    assert game.run(0.3).calls == ["corrected", "success"]


def test_play_goes_on_while_a_question_is_open():
    game, table = watched(TO_FLICK)
    table.flick((314 - 21, 168))
    table.roll("blue")
    table.flick(OPEN_PITCH)
    seen = game.run(0.3)
    assert asked(seen) == ["close_call"]
    assert [action["do"] for action in seen.actions].count("flick") == 2


def test_after_an_undo_the_puck_goes_back_and_is_flicked_again():
    game, table = watched(TO_FLICK)
    table.flick(RED_HOLE)
    game.run(0.3)
    game.tap({"do": "undo"})
    seen = game.run(0.3)
    assert (seen.hint.to_mm, seen.actions) == (CENTRE, [])
    table.put_back()
    table.flick(OPEN_PITCH)
    assert game.run(0.3).calls == ["flick_spent"]


def test_a_puck_that_is_taken_away_is_asked_for():
    game, table = watched(TO_FLICK)
    table.take(table.ball)
    seen = game.run(2)
    assert (seen.hint.say.code, seen.actions, seen.questions) == ("puck_unseen", [], [])
    (question,) = game.run(1).questions
    assert labels(question) == ["puck_put_back", "over_touchline", "over_goal_line"]


def test_a_puck_that_vanishes_while_a_shot_is_allowed_may_have_been_in_the_goal():
    game, table = watched(TO_SHOOT)
    table.take(table.ball)
    (question,) = game.run(3).questions
    assert (labels(question)[0], labels(question)[-1]) == ("puck_put_back", "in_goal")
    assert game.match.after(question.answers[-1].actions).state.score.home == 1


@pytest.mark.parametrize("before", [TO_FLICK, []], ids=["taken away", "flicked out with no roll"])
def test_a_hand_that_wanders_over_the_board_does_not_put_the_question_off(before):
    game, table = watched(before)
    table.take(table.ball) if before else table.flick_out((300, 199))
    hand = table.reach((80, 60), "point")
    for x in (130, 80) * 3:
        table.move_hand(hand, (x, 60), 40, 0.4)
    assert asked(game.run(0)) == ["puck_elsewhere" if before else "roll_missed"]


def test_a_short_move_that_was_let_pass_is_asked_about_once_the_players_roll():
    game, table = watched(TO_SHOOT)
    table.push((OPEN_PITCH[0] + 16, OPEN_PITCH[1]))
    assert not game.run(3).questions
    table.match = table.match.after([flick(table.ball.last.at_mm)])
    table.roll("blue")
    (question,) = game.run(0.5).questions
    assert labels(question)[0] == "was_a_flick"


def test_a_flick_from_a_hole_that_the_puck_was_pushed_into_beside_its_place_is_asked_about():
    beside = (RED_HOLE[0], RED_HOLE[1] + 32)
    game, table = watched([*TO_FLICK, flick(beside)])
    table.push((RED_HOLE[0], RED_HOLE[1] + 15))
    table.flick((300, 70))
    seen = game.run(0.4)
    assert (seen.actions, asked(seen)[-1]) == ([], "flicked_from_elsewhere")


def test_a_puck_that_lies_elsewhere_when_the_camera_starts_is_asked_about():
    game, _ = watched(TO_FLICK)
    game.tap({"do": "correct", "ball": list(OPEN_PITCH)})
    (question,) = game.run(2).questions
    assert dist(game.match.after(question.answers[-1].actions).state.ball, CENTRE) < 2


def test_nothing_is_called_after_the_end():
    game, table = watched([*TO_FLICK, {"do": "time_up"}])
    table.flick(RED_HOLE)
    seen = game.run(0.3)
    assert not (seen.actions or seen.questions or seen.hints)


def test_a_puck_in_another_wrong_place_is_asked_about_anew():
    game, table = watched(TO_FLICK)
    table.carry(OPEN_PITCH)
    game.run(3)
    table.carry((130, 60))
    (question,) = game.run(3).questions
    assert dist(question.evidence.at_mm, (130, 60)) < 3


def test_an_arm_that_lies_over_a_misplaced_puck_does_not_put_the_question_off():
    game, table = watched(TO_FLICK)
    table.carry(OPEN_PITCH)
    with table.meanwhile():
        table.cover(OPEN_PITCH, 5)
    assert asked(game.run(2.9)) == ["puck_elsewhere"]


def test_the_move_before_a_flick_from_the_wrong_place_may_have_been_a_flick_too():
    game, table = watched(TO_FLICK)
    table.push(OPEN_PITCH)
    table.flick(GOAL)
    (question,) = game.run(0.3).questions
    assert labels(question) == ["puck_put_back", "count_it", "two_flicks"]
    assert game.match.after(question.answers[2].actions).state.score.home == 1


def test_an_out_is_offered_once_for_a_puck_that_lies_just_over_the_line():
    game, table = watched(TO_FLICK)
    table.carry((250, 6))
    (question, *_) = game.run(3).questions
    assert sum("out_mm" in action for answer in question.answers for action in answer.actions[:1]) == 1


def test_a_short_flick_that_was_not_seen_at_all_is_asked_about_once_the_players_roll():
    game, table = watched(TO_SHOOT)
    game.run(0.3)
    to_mm = OPEN_PITCH[0] + 14, OPEN_PITCH[1]
    table.ball.set(table.t, replace(table.ball.last, at_mm=to_mm))
    table.match = table.match.after([flick(to_mm)])
    table.wait(2)
    table.roll("blue")
    assert [action["do"] for action in game.run(0.5).actions] == ["flick", "roll"]


def test_a_puck_that_is_flicked_out_from_the_wrong_place_is_not_waited_for_as_if_to_be_fetched():
    game, table = watched(habits={"hover"}, seed=3)
    table.carry(OPEN_PITCH)
    table.flick_out((300, 199), 15)
    assert asked(game.run(3)) == ["puck_elsewhere"]


def test_a_short_flick_with_no_roll_is_asked_about_although_the_puck_is_still_near_its_place():
    game, table = watched(fps=30)
    table.flick((CENTRE[0] + 18, CENTRE[1]))
    seen = game.run(3)
    assert (asked(seen), seen.actions) == (["roll_missed"], [])


def test_a_puck_that_was_gauged_at_the_goal_is_not_asked_for_while_a_hand_is_on_its_way():
    counts = scored(42081, until_t=13).counts
    assert (counts["right"] > 2, counts["asked between plays"]) == (True, 0)


def test_a_fingertip_that_comes_to_lie_where_the_puck_was_flicked_from_is_not_the_puck():
    counts = scored(42057, until_t=50).counts
    assert (counts["misplaced"], counts["invented"]) == (0, 0)


def test_a_puck_that_is_moved_a_little_from_one_wrong_place_to_another_is_asked_about_again():
    game, table = watched(TO_FLICK, fps=30)
    table.carry(OPEN_PITCH)
    assert asked(game.run(3)) == ["puck_elsewhere"]
    table.push((OPEN_PITCH[0] + 16, OPEN_PITCH[1]))
    assert asked(game.run(3)) == ["puck_elsewhere"]


def test_a_puck_that_vanished_on_a_glimpsed_slide_may_be_said_to_lie_where_it_was_heading():
    match, start = watched(TO_FLICK)[0].match, Fix(0, CENTRE, 1, 5)
    trail = Trail(start)
    trail.note_slides([Explanation(How.FLICKED_OUT_OF_SIGHT, 1, (CENTRE, CENTRE, OPEN_PITCH), 0, 0.3)])
    question = where_is_it(match, start, 3, trail.possible_ends_mm)
    assert question.guess == () and (flick(OPEN_PITCH),) in [answer.actions for answer in question.answers]


def test_an_unseen_flick_that_ended_on_the_goals_rim_may_be_said_to_be_in_or_not():
    match = watched(TO_SHOOT)[0].match
    rim_mm = GOAL[0] - match.rules.layout.ends.away.goal_diameter_mm / 2 + 0.2, GOAL[1]
    answers = which_is_right(match, Fix(0, rim_mm, 0.8, 5), None).answers
    flicks = [answer.actions for answer in answers if answer.actions and answer.actions[0]["do"] == "flick"]
    assert {match.after(actions).state.score.home for actions in flicks} == {0, 1}


def test_an_unseen_flick_that_ended_on_the_touchline_is_offered_as_out_only_once():
    match = watched(TO_FLICK)[0].match
    on_the_line = Fix(0, (250, match.rules.layout.pitch_mm[1] + 0.2), 0.8, 5)
    codes = [answer.label.code for answer in which_is_right(match, on_the_line, None).answers]
    assert OVER_TOUCHLINE.code in codes and len(codes) == len(set(codes))


def test_a_die_that_is_thrown_after_the_puck_went_unseen_and_came_back_brings_a_question():
    game, table = watched(TO_FLICK)
    table.take(table.ball)
    table.wait(1)
    table.put_back()
    assert not game.run(0.3).questions
    table.roll("blue")
    assert asked(game.run(0.5)) == ["puck_elsewhere"]


def test_a_puck_that_is_put_back_and_flicked_to_the_same_wrong_place_unseen_is_asked_about_again():
    assert scored(65020, until_t=12).counts["unasked"] == 0


def test_a_puck_under_a_hand_that_the_sun_burns_out_is_not_said_to_be_missing():
    assert scored(72237, until_t=24).counts["false hint"] == 0


def test_a_puck_that_slid_away_while_a_fingertip_passed_for_it_is_found_again(monkeypatch):
    game, table = watched(TO_FLICK)
    game.run(0)
    table.flick(OPEN_PITCH)
    look, fooled_until_t = Tracker._look_at_rest, table.plays[-1].t + 0.25

    def fooled(tracker, scene, puck, rest):
        return tracker._settle(scene, rest) if scene.t < fooled_until_t else look(tracker, scene, puck, rest)

    monkeypatch.setattr(Tracker, "_look_at_rest", fooled)
    answers = game.run(4).questions[0].answers
    offered = [one.actions[0].get("rest_mm") for one in answers if one.actions]
    assert any(at_mm and dist(at_mm, OPEN_PITCH) < 3 for at_mm in offered)


def test_a_puck_that_is_taken_for_a_second_disc_does_not_keep_its_bare_place_from_being_asked_about(
    monkeypatch,
):
    game, table = watched(TO_FLICK, fps=30)
    table.flick(OPEN_PITCH)
    stop_t, look_at_rest = table.plays[-1].t, Tracker._look_at_rest

    def deceived(tracker, scene, puck, rest):
        """Something passes for the puck at its place until the slide is over."""
        if scene.t > stop_t + 0.1:
            return look_at_rest(tracker, scene, puck, rest)
        tracker.rest = replace(rest, t=scene.t)
        return None

    monkeypatch.setattr(Tracker, "_look_at_rest", deceived)
    (question,) = game.run(3).questions
    ends_mm = [action.get("rest_mm") for answer in question.answers for action in answer.actions]
    assert any(dist(end_mm, OPEN_PITCH) < 3 for end_mm in filter(None, ends_mm))
