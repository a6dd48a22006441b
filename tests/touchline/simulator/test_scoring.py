"""The benchmark's scoring, held against referees whose mistakes are known."""

from itertools import count

import pytest

from referee.messages import Message
from tests.touchline.simulator.scoring import Scorer
from touchline.simulator.conditions import Conditions
from vision.reports import Answer, Proposal, Question, Report

WHICH = Message("which", "Which?")
CALLS_AFTER_S = 0.2


class Oracle:
    """Reads the truth instead of the pixels, but reports the first flick that rests as `slip` has it."""

    def __init__(self, table, slip):
        self._table, self._slip, self._told = table, slip, 0

    def observe(self, frame, match):
        plays = self._table.plays[self._told :]
        if not plays or frame.t < plays[0].t + CALLS_AFTER_S:
            return Report()
        self._told += 1
        ruling = plays[0].ruling
        if plays[0].tapped or match.depth >= ruling.match.depth or match.play(ruling.action).refused:
            return Report()
        if self._slip and "rest_mm" in ruling.action:
            events, self._slip = self._slip(ruling.action), None
            return Report(tuple(events))
        return Report((Proposal(ruling.action),))

    def looks_at(self, t):
        return False

    def close(self):
        pass


def scored(slip):
    scorer = Scorer("billon", Conditions(seed=10, size_px=(160, 90), fps=5))
    scorer.game.observer = Oracle(scorer.table, slip)
    return scorer.play_match()


def flick(x, y):
    return {"do": "flick", "rest_mm": [x, y]}


def asking(*actions):
    return [Question(WHICH, tuple(Answer(WHICH, (action,)) for action in actions))]


OUT = {"do": "flick", "out_mm": [200, 9]}


def test_a_perfect_referee_scores_perfectly():
    card = scored(None)
    assert not card.notes
    assert card.counts["untapped"] == 1
    assert card.counts["right"] == len(card.delays_s) >= 8
    assert all(CALLS_AFTER_S <= delay_s < 0.41 for delay_s in card.delays_s)


@pytest.mark.parametrize(
    ("slip", "outcome", "untapped"),
    [
        (lambda true: [], "missed", 0),
        (lambda true: [Proposal(OUT)], "wrong", 0),
        (lambda true: [Proposal(flick(true["rest_mm"][0], true["rest_mm"][1] + 4.5))], "misplaced", 1),
        (lambda true: [Proposal(true), Proposal({"do": "time_up"})], "invented", 0),
        (lambda true: asking(true, OUT), "asked", 1),
        (lambda true: asking(OUT, true), "asked", 0),
        (lambda true: asking(OUT), "wrong", 0),
    ],
)
def test_one_slip_counts_once(slip, outcome, untapped):
    card = scored(slip)
    assert [note.outcome for note in card.notes if note.outcome != "unasked"] == [outcome]
    assert card.counts["untapped"] == untapped


@pytest.mark.parametrize(
    ("slip", "unasked"),
    [(lambda true: [], 1), (lambda true: [Proposal(OUT)], 1), (lambda true: asking(OUT, true), 0)],
)
def test_a_disagreement_without_a_question_is_counted(slip, unasked):
    assert scored(slip).counts["unasked"] == unasked


def test_a_false_goal_counts_even_before_an_earlier_error_has_been_put_right():
    def slip(true):
        shot = [{"do": "correct", "ball": [300, 104], "attacker": "home"}, {"do": "roll", "colour": "green"}]
        return [Proposal(action) for action in (OUT, *shot, flick(335, 104))]

    assert scored(slip).counts["false goals and fouls"] == 1


def test_a_question_within_three_seconds_of_rest_makes_up_for_a_miss():
    class AsksAtRest(Oracle):
        missed = False

        def observe(self, frame, match):
            table = self._table
            if not self.missed:
                self.missed = any("rest_mm" in play.ruling.action for play in table.plays[-1:])
                self.rests_t = 0
                return Report() if self.missed else super().observe(frame, match)
            self.rests_t = max(self.rests_t, table.stage.rests_t)
            actions = tuple(table.match.actions_since(match.depth))
            if actions and frame.t > self.rests_t + 2.7:
                return Report((Question(WHICH, (Answer(WHICH, actions),)),))
            return Report()

    scorer = Scorer("billon", Conditions(seed=10, size_px=(160, 90), fps=5))
    scorer.game.observer = AsksAtRest(scorer.table, None)
    counts = scorer.play_match(plays=8).counts
    assert counts["asked"] > 1
    assert counts["missed"] == counts["wrong"] == counts["unasked"] == 0


def test_a_slow_box_loses_the_frames_that_come_while_it_is_busy():
    def seen(cost_s):
        scorer = Scorer("billon", Conditions(seed=10, size_px=(160, 90), fps=40), slowdown=7)
        scorer.game.observer = Oracle(scorer.table, None)
        scorer.cpu_clock = count(step=cost_s).__next__
        card = scorer.play_match(plays=2)
        return card.counts["frames"] / scorer.table.t, min(card.delays_s)

    (quick_fps, quick_s), (slow_fps, slow_s) = seen(0.001), seen(0.01)
    assert (quick_fps, slow_fps) == pytest.approx((40, 1 / 0.07), rel=0.02)
    assert quick_s < CALLS_AFTER_S + 0.04 and slow_s >= CALLS_AFTER_S + 0.07


def test_a_goal_that_was_not_scored_is_counted_apart():
    scorer = Scorer("billon", Conditions(size_px=(160, 90)))
    roll = {"do": "roll", "colour": "green"}
    scorer.game.match = scorer.game.match.after([{"do": "start", "team": "home"}, roll, flick(280, 80)])
    scorer.judge(Report((Proposal(flick(335, 104)),)), t=0)
    assert scorer.card.counts["false goals and fouls"] == scorer.card.counts["invented"] == 1
