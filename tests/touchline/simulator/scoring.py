"""Holds the referee's calls against the truth of a simulated match. docs/measuring.md gives the method."""

import time
from collections import Counter
from dataclasses import dataclass, field
from math import dist, inf

from tests.touchline.simulator.watched import Watched, thumbnail
from touchline.simulator.games import players
from touchline.simulator.truth import ANSWER_WITHIN_MM, alike, true_answer
from vision.reports import Question

EARLY_S = 1
LATE_S = 2
"""A call counts from this long before its play. This long after it, the players notice that none came."""
ASK_WITHIN_S = 3
"""They then leave the table at rest for this long, in which a question is due."""
IMPLIED_AT_THE_END_S = 10
WITHIN_MM = 4
NAG_S = 2
"""A piece that has lain in place this long should not be asked for."""
GRAVE = {"goal", "foul", "late"}
PLAY_OUTCOMES = ("right", "asked", "missed", "wrong", "misplaced")


@dataclass(frozen=True)
class Note:
    """Something other than a right call."""

    t: float
    outcome: str
    detail: str


@dataclass
class Scorecard:
    counts: Counter = field(default_factory=Counter)
    delays_s: list = field(default_factory=list)
    flick_delays_s: list = field(default_factory=list)
    notes: list = field(default_factory=list)

    @property
    def plays(self):
        return sum(self.counts[outcome] for outcome in PLAY_OUTCOMES)

    def add(self, other):
        self.counts.update(other.counts)
        self.delays_s += other.delays_s
        self.flick_delays_s += other.flick_delays_s


def is_scored(ruling):
    """The time chip is not a play, though the foul that depends on it is."""
    return ruling.action["do"] != "time"


def calls(ruling):
    return {(call.call, call.side) for call in ruling.calls}


def named(action):
    """An action without its places, which are compared through the state."""
    fields = {name: value for name, value in action.items() if not name.endswith("_mm")}
    return {name: sorted(value) if isinstance(value, list) else value for name, value in fields.items()}


def misplaces(ruling, truth):
    """Whether it is this play that leaves the ball too far from the true place. A square has no error."""
    ball, true_ball = ruling.match.state.ball, truth.match.state.ball
    moved = true_ball != truth.match.previous.state.ball
    return moved and ball != true_ball and dist(ball, true_ball) > WITHIN_MM


def brief(ruling):
    fields = {k: [round(x, 1) for x in v] if k.endswith("_mm") else v for k, v in ruling.action.items()}
    return f"{' '.join(map(str, fields.values()))} {[call.call for call in ruling.calls]}"


class Scorer:
    def __init__(self, board, conditions, rough=False, settings=None, film_around_t=None, slowdown=0):
        """With a `slowdown`, each frame keeps the box busy for that many times its CPU time."""
        self.game = Watched(board, conditions, settings=settings, start=None)
        self.table = self.game.table
        self.players = players(self.table, rough)
        self.card = Scorecard()
        self.film = []
        self._film_around_t = film_around_t
        self._due = []
        self._plays_taken = 0
        self._in_step = True
        self._nagged = None
        self.cpu_clock = time.process_time
        self._slowdown = slowdown
        self._busy_until_t = 0
        self._rests_t = 0
        self._asked_t = self._hinted_t = self._fault_t = -inf
        self._saying = None

    def play_match(self, until_t=inf, plays=inf, cpu_s=inf):
        """To the final whistle, or until one of the limits is passed."""
        until_cpu_s = time.process_time() + cpu_s
        while not self.table.match.over:
            self.players.play_next()
            self._watch()
            if self._overdue(self.table.t) or not self._in_step:
                self._wait_for_the_referee()
            if not self._in_step:
                self._put_right()
            if self.table.t >= until_t or self.card.plays >= plays or time.process_time() > until_cpu_s:
                break
        self._wait_for_the_referee()
        if self._due and self._in_step and self.table.match.over:
            self._watch(IMPLIED_AT_THE_END_S)
            if self._due and self._in_step:
                self._fault(self.table.t, "missed", brief(self._due.pop(0).ruling))
        self.game.observer.close()
        counts, referee, truth = self.card.counts, self.game.match.state, self.table.match.state
        same_end = all(
            getattr(referee, name) == getattr(truth, name) for name in ("score", "shootout", "winner")
        )
        counts.update(matches=1, untapped=int(same_end and not counts["taps"]), unscored=len(self._due))
        return self.card

    def _awaited(self):
        """The first play that is due and that there is something to see of."""
        return next((play for play in self._due if not play.implied), None)

    def _overdue(self, t):
        play = self._awaited()
        return play is not None and t > play.t + play.hidden_s + LATE_S

    def _wait_for_the_referee(self):
        """The players keep their hands off until it has caught up or asked, or its time is up."""
        deadline_t = self._rests_t + ASK_WITHIN_S
        while self.table.t < deadline_t and (
            self._awaited() if self._in_step else self._asked_t < self._fault_t
        ):
            self._watch(min(0.25, deadline_t - self.table.t + 1e-6))
        t = self.table.t
        if self._in_step and (play := self._awaited()):
            self._miss(play, t)
        if not self._in_step and self._asked_t < self._fault_t and not self._agrees():
            hinted = self._hinted_t > t - 0.5
            self.card.counts["unasked but hinted"] += hinted
            self._note(
                t, "unasked", f"no question about the fault of {self._fault_t:.2f}; saying {self._saying}"
            )

    def _agrees(self):
        """The referee cannot know yet of a last play that is only implied."""
        truth, last = self.table.match, self.table.plays[-1]
        truths = (truth, truth.previous) if last.implied else (truth,)
        return any(alike(self.game.match, match, ANSWER_WITHIN_MM) for match in truths)

    def _miss(self, play, t):
        self._due.remove(play)
        self._fault(play.t + play.hidden_s + LATE_S, "missed", f"{brief(play.ruling)} of {play.t:.2f}")
        self._fault_t = t

    def _put_right(self):
        """The players notice, tidy up, and set the referee to the truth, so that one error counts once."""
        self.table.tidy()
        self._watch(1.5)
        self.card.counts["unscored"] += len(self._due)
        self.game.match, self._due, self._in_step = self.table.match, [], True
        self._watch(0.7)

    def _watch(self, wait_s=0):
        self.table.wait(wait_s)
        new, self._plays_taken = self.table.plays[self._plays_taken :], len(self.table.plays)
        self._due += [play for play in new if is_scored(play.ruling) and not play.tapped]
        self._rests_t = max(self._rests_t, self.table.stage.rests_t)
        for frame in self.table.frames(self._is_taken, self.game.observer.looks_at):
            if self._film_around_t is not None and -4 < frame.t - self._film_around_t < 0.5:
                self.film.append((frame.t, thumbnail(frame.pixels)))
            began_s = self.cpu_clock()
            report = self.game.observe(frame)
            cost_s = self.cpu_clock() - began_s
            self.card.counts.update(frames=1, vision_cpu_s=cost_s)
            self._busy_until_t = max(self._busy_until_t, frame.t) + self._slowdown * cost_s
            self.judge(report, self._busy_until_t)

    def _is_taken(self, frame_t):
        """The camera keeps only its newest frame, so one is lost if the next comes while the box is busy."""
        taken = frame_t + 1 / self.table.stage.conditions.fps > self._busy_until_t
        self.card.counts["frames lost"] += not taken
        return taken

    def judge(self, report, t):
        for event in report.events:
            before = self.game.match
            if isinstance(event, Question):
                self._asked_t = t
                self.game.match = before.after(event.guess)
                if self._in_step:
                    self._judge_question(event, before, t)
            else:
                ruling = before.play(event.action)
                self.game.match = ruling.match
                if self._in_step and is_scored(ruling):
                    self._judge_call(ruling, t)
                elif not self._in_step:
                    self._judge_call_after_an_error(ruling, t)
        said = report.trouble or (report.hint and report.hint.say)
        self._saying, self._hinted_t = said and said.code, t if said else self._hinted_t
        if self._in_step and report.hint:
            self._judge_hint(report.hint, t)

    def _happened(self, t):
        return [play for play in self._due if play.t - EARLY_S <= t]

    def _judge_call(self, ruling, t):
        if ruling.refused:
            if not any(-EARLY_S <= t - tried.t <= LATE_S for tried in self.table.refusals):
                self._note(t, "invented", brief(ruling))
            return
        happened = self._happened(t)
        true_calls = set().union(*(calls(play.ruling) for play in happened))
        if {call for call, _ in calls(ruling) - true_calls} & GRAVE:
            self._note(t, "false goals and fouls", brief(ruling))
        if not happened:
            self._fault(t, "invented", brief(ruling))
            return
        play, truth = happened[0], happened[0].ruling
        differs = named(ruling.action) != named(truth.action) or calls(ruling) != calls(truth)
        if differs and len(happened) > 1 and t > happened[1].t and not play.implied:
            self._miss(play, t)
            return
        self._due.pop(0)
        if differs:
            self._fault(t, "wrong", f"{brief(ruling)} for {brief(truth)} of {play.t:.2f}")
        elif misplaces(ruling, truth):
            self._note(t, "misplaced", f"{brief(ruling)} for {brief(truth)} of {play.t:.2f}")
        else:
            self.card.counts["right"] += 1
            if not play.implied:
                self.card.delays_s.append(delay_s := max(t - play.t - play.hidden_s, 0))
                self.card.flick_delays_s += [delay_s] * (truth.action["do"] == "flick")
                if delay_s > LATE_S:
                    self._note(t, "slow", f"{brief(ruling)} of {play.t:.2f}")

    def _judge_call_after_an_error(self, ruling, t):
        """Until the referee is set right its calls are not scored, but a false goal or foul still counts."""
        lately = (play for play in self.table.plays if -EARLY_S <= t - play.t <= LATE_S + ASK_WITHIN_S)
        true_calls = {call for play in lately for call, _ in calls(play.ruling)}
        if {call for call, _ in calls(ruling)} & GRAVE - true_calls:
            self._note(t, "false goals and fouls", f"{brief(ruling)}, after an error")

    def _judge_question(self, question, asked_in, t):
        """It is about as many of the plays that are due as one of its answers accounts for, or none."""
        self.card.counts["questions"] += 1
        happened = self._happened(t)
        truths = [self._truth_so_far(), *(play.ruling.match for play in happened)]
        about = f"{question.ask.code} {[answer.actions for answer in question.answers]}"
        about += f" for {[brief(play.ruling) for play in happened]}"
        for count in range(len(happened), -1, -1):
            if (answer := true_answer(question, asked_in, truths[count])) is not None:
                settled, self._due = self._due[:count], self._due[count:]
                self.card.counts.update("right" if play.implied else "asked" for play in settled[:-1])
                record = self._fault if answer else self._note
                record(t, "asked" if count else "asked between plays", f"answer {answer} of {about}")
                return
        self._due = self._due[bool(happened) :]
        self._fault(t, "wrong" if happened else "invented", f"no true answer to {about}")

    def _truth_so_far(self):
        return self._due[0].ruling.match.previous if self._due else self.table.match

    def _judge_hint(self, hint, t):
        piece = self.table.pieces.get(hint.piece)
        if piece and hint.to_mm and (hint.piece, hint.to_mm) != self._nagged:
            poses = [piece.at(t - NAG_S * share) for share in (0, 0.25, 0.5, 0.75, 1)]
            if all(pose.present and dist(pose.at_mm, hint.to_mm) <= WITHIN_MM for pose in poses):
                self._nagged = hint.piece, hint.to_mm
                self._note(
                    t,
                    "false hint",
                    f"{hint.say.code} {hint.piece} to {hint.to_mm[0]:.0f}, {hint.to_mm[1]:.0f}",
                )

    def _note(self, t, outcome, detail):
        lately = [name for began, name in self.players.mishaps if t - 8 < began < t]
        self.card.counts[outcome] += 1
        self.card.notes.append(Note(t, outcome, f"{detail}; after {lately}" if lately else detail))

    def _fault(self, t, outcome, detail):
        """One that takes a tap to put right."""
        self._note(t, outcome, detail)
        self.card.counts["taps"] += 1
        self._in_step, self._fault_t = False, t
