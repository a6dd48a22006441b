"""After any mix of plays, corrections, undos, questions, restarts and time limits, the result is sound."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.table import Table
from referee.geometry import SIDES
from referee.messages import Message
from vision.reports import Answer, Proposal, Question

SETUPS = [
    ("billon", {}),
    ("billon", {"cross_by_colour": False, "shootout_when_level": True, "shootout_stops_early": True}),
    ("billon", {"first_to": 3, "head_start_away": 1, "cross_by_colour": False}),
    ("billon", {"score_only": True, "shootout_when_level": True}),
    ("striker", {"turns": 2}),
    ("striker", {"turns": 3, "first_to": 2, "shootout_when_level": True}),
]
WORDS = Message("words", "Words")

tallies = st.fixed_dictionaries(dict.fromkeys(SIDES, st.integers(0, 3)))
corrections = st.fixed_dictionaries(
    {"do": st.just("correct")},
    optional={"score": tallies, "shootout": tallies, "attacker": st.sampled_from(SIDES)},
)
MISHAPS = ["undo", "ask", "ask", "answer", "wait", "wait", "finish", "end", "restart", "level"]
scripts = st.lists(st.integers(1, 12) | corrections | st.sampled_from(MISHAPS), min_size=4, max_size=25)


class Evening:
    def __init__(self, setup, seed):
        self.journal, self.now_s, self.dice = Journal(), 0.0, random.Random(seed)
        self.updates = []
        self.restart()
        self.table.new_match(setup)

    def restart(self):
        self.table = Table(self.journal, now=lambda: self.now_s)
        self.table.subscribe(self.updates.append)
        self.table.resume()

    def do(self, step):
        table, question = self.table, self.table.snapshot.question
        expected = (
            table.snapshot.match if table.snapshot.match.rules.name == "score_only" else table.watched[1]
        )
        choices = expected.rules.choices(expected.state)
        match step:
            case int() if choices:
                action = self.dice.choice(choices)
                table.propose([Proposal(action)], expected) if self.dice.random() < 0.6 else table.tap(action)
                self.do(step - 1 or None)
            case dict():
                table.tap(step)
            case "ask" if choices:
                answers = tuple(Answer(WORDS, (self.dice.choice(choices),)) for _ in range(3))
                table.propose([Question(WORDS, answers)], expected)
            case "answer" if question:
                table.answer(question.id, self.dice.randrange(3))
            case "wait":
                self.now_s += 26
                table.tick()
            case "undo":
                table.tap({"do": "undo"})
            case "level":
                table.tap({"do": "correct", "score": {"home": 2, "away": 2}})
            case "end":
                table.tap({"do": "correct", "end": True})
            case "finish":
                table.finish()
            case "restart":
                before = table.snapshot
                self.restart()
                after = self.table.snapshot
                assert (after.match.state, after.doubts) == (before.match.state, before.doubts)


def assert_allowed(update):
    """Written from the rule sheets, without the referee's own code."""
    snapshot = update.snapshot
    state, rules = snapshot.match.public_state(), snapshot.setup.rules
    goals, tally = ([state[key][side] for side in SIDES] for key in ("score", "shootout"))
    taken = [sum(kick["side"] == side for kick in state["kicks"]) for side in SIDES]
    assert tally == [state["kicks"].count({"side": side, "scored": True}) for side in SIDES]
    assert abs(taken[0] - taken[1]) <= 1
    assert goals[0] == goals[1] or not state["kicks"]

    billon = snapshot.board.game == "billon" and not rules.get("score_only")
    lead = abs(goals[0] - goals[1])
    if "first_to" in rules:
        won_on_goals = lead > 0 and max(goals) >= rules["first_to"]
    else:
        won_on_goals = billon and lead >= 2
    left = [max(5, *taken) - each for each in taken]
    uncatchable = tally[0] > tally[1] + left[1] or tally[1] > tally[0] + left[0]
    if snapshot.board.game == "billon":
        may_stop = sum(taken) >= 10 or rules.get("shootout_stops_early")
        won_on_kicks = tally[0] != tally[1] if sum(taken) > 10 else uncatchable and may_stop
    else:
        won_on_kicks = uncatchable

    if not state["winner"]:
        assert not won_on_goals and not won_on_kicks
        return
    home, away = zip(goals, tally, strict=True)
    assert state["winner"] == ("draw" if home == away else "home" if home > away else "away")
    assert snapshot.question is None
    assert state["winner"] != "draw" or not rules.get("shootout_when_level")
    played_out = snapshot.board.game == "striker" and lead > 0 and state["turn"] == state["turns"]
    whistled = any(each["do"] == "time_up" or each.get("end") for each in snapshot.match.actions_since(0))
    assert won_on_goals or won_on_kicks or played_out or whistled
    if update.plays and update.plays[-1].source in ("clock", "hub"):
        assert taken[0] == taken[1]


@pytest.mark.parametrize(("board", "rules"), SETUPS, ids=range(len(SETUPS)))
@settings(derandomize=True, max_examples=40, deadline=None)
@given(script=scripts, limit_s=st.sampled_from([None, 20, 70]), seed=st.integers(0, 999))
def test_the_result_is_one_that_the_rules_allow_and_the_one_that_is_stored(
    board, rules, script, limit_s, seed
):
    evening = Evening(MatchSetup(board=board, rules=rules, time_limit_s=limit_s, fixture="final"), seed)
    for step in [1, *script, "restart"]:
        evening.do(step)
    for update in evening.updates:
        assert_allowed(update)
    snapshot = evening.table.snapshot
    state = snapshot.match.public_state()
    assert evening.journal.match(snapshot.match_id).state == state
    results = evening.journal.undelivered()
    assert (results[0]["winner"] if results else None) == state["winner"]
    if state["winner"]:
        assert (results[0]["score"], results[0]["shootout"]) == (state["score"], state["shootout"])
