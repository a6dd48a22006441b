"""One match as it is being played: its plays, its clock, its open questions and its final whistle."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import Any

from device.storage.journal import Entry
from device.table.clock import MatchClock
from device.table.doubts import MOST_OPEN, PATIENCE_S, Doubt
from device.table.snapshot import Cue, Play
from device.table.waiting import Submission, Waiting
from referee.endings import whistle_is_fair
from referee.game import Call
from referee.inputs import Json
from referee.lessons import new_lessons
from referee.match import UNDONE, Match, Ruling
from referee.messages import Message
from vision.reports import Deed, Event, Evidence, Proposal

LAST_MINUTE_S = 60
REPLY_S, COMPUTER_PAUSE_S, LESSON_S = 0.6, 2.5, 5.0
"""The computer's waits: to answer a card, to let a play be taken in, and for each lesson to be said."""
UNDO: Json = {"do": "undo"}
TIME_UP: Json = {"do": "time_up"}
ANSWER_FIRST = Message("answer_first", "Answer the question, and then the match ends.")


@dataclass
class Change:
    """What has happened since the Table last wrote and announced."""

    entries: list[Entry] = field(default_factory=list)
    plays: list[Play] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    evidence: dict[str, Evidence] = field(default_factory=dict)


@dataclass
class Officiating:
    """Knows nothing of threads, disks or listeners: the Table, which owns it, sees to those."""

    match: Match[Any]
    clock: MatchClock
    limit_s: int | None
    waiting: Waiting = field(default_factory=Waiting)
    entries: int = 0
    """How many the journal has for this match."""
    last: Play | None = None
    played_s: float = 0
    """The match time of the last ruling."""
    change: Change = field(default_factory=Change)

    @property
    def expected(self) -> Match[Any]:
        """The match as it stands on the table, if the best guess is right."""
        doubt = self.waiting.unguessed
        guessed = self.match.after(doubt.question.guess if doubt else ())
        return guessed.after(each.action for each in self.waiting.deferred)

    def tap(self, action: Json, source: str) -> Ruling[Any]:
        """A person's play takes the place of an unanswered question, and a score given settles them all."""
        ruling, waiting = self.match.play(action), self.waiting
        if ruling.refused:
            return self.enter(ruling, source)
        action = ruling.action
        if waiting.deferred and action == UNDO:
            self.waiting = replace(waiting, deferred=())
            return Ruling(action, (Call("undo", self.match.state.attacker, UNDONE),), self.match)
        if action == UNDO:
            ruling = self._undo_the_computers_moves()
        if action["do"] == "correct" and action.keys() & {"score", "shootout"}:
            self.waiting = replace(waiting, doubts=(), deferred=())
        elif not _is_whistle(action):
            doubts = tuple(doubt for doubt in waiting.doubts if doubt.outlives(ruling.match.depth))
            self.waiting = replace(waiting, doubts=doubts, deferred=())
        elif any(_is_whistle(each.action) for each in waiting.deferred):
            return self._told_to_wait(action)
        return self.submit(Submission(action, source))

    def _undo_the_computers_moves(self) -> Ruling[Any]:
        """It would only make them again, so an undo goes back to a person's play. Gives that undo."""
        while (ruling := self.match.play(UNDO)).match.rules.computer_is_up(ruling.match.state):
            self.enter(ruling, "replayed")
        return ruling

    @property
    def computer_is_due(self) -> bool:
        rules, state = self.match.rules, self.match.state
        if not self.clock.running or self.waiting.asking or not rules.computer_is_up(state):
            return False
        pause_s = REPLY_S if rules.computer_replies(state) else COMPUTER_PAUSE_S
        return self.clock.elapsed_s - self.played_s >= pause_s + LESSON_S * len(new_lessons(self.match))

    def propose(self, events: Iterable[Event]) -> None:
        for event in events:
            if self.waiting.end_due_s is not None or self.expected.over:
                return
            self.play_on()
            replay = token_hex(6)
            if event.evidence:
                self.change.evidence[replay] = event.evidence
            if isinstance(event, Proposal):
                self.submit(Submission(event.action, "camera", replay if event.evidence else None))
            else:
                doubt = Doubt(replay, event, self.match.depth, self.clock.elapsed_s)
                self.waiting = replace(self.waiting, doubts=(*self.waiting.doubts, doubt)[-MOST_OPEN:])
                self.change.cues.append("question")

    def answer(self, doubt: Doubt, choice: int) -> None:
        doubts, deferred = self.waiting.doubts, self.waiting.deferred
        if choice == 0 and doubt.played_on:
            self.waiting = replace(self.waiting, doubts=tuple(each for each in doubts if each is not doubt))
            return
        # Later questions rested on the guess, so they go with it.
        self.waiting = replace(self.waiting, doubts=doubts[: doubts.index(doubt)], deferred=())
        later = [] if doubt.guessed_to is None else self.match.actions_since(doubt.guessed_to)
        while self.match.depth > doubt.asked_at:
            self.enter(self.match.play(UNDO), "replayed")
        for action in doubt.question.answers[choice].actions:
            self.submit(Submission(action, "answer", doubt.id))
        self._submit_those_allowed([*(Submission(action, "replayed") for action in later), *deferred])

    def see_in_order(self) -> None:
        """Players who put the piece back have answered, with no need to touch a screen."""
        if (doubt := self.waiting.unguessed) and doubt.question.answered_by is Deed.PUT_BACK:
            self.answer(doubt, 0)

    def play_on(self) -> None:
        """The players have gone on without answering, so the best guess is played."""
        if (doubt := self.waiting.unguessed) and doubt.question.answered_by is Deed.PLAY:
            self.answer(doubt, 0)
        elif doubt:
            for action in doubt.question.guess:
                self.enter(self.match.play(action), "guess", doubt.id)
            guessed = replace(doubt, guessed_to=self.match.depth)
            self.waiting = replace(self.waiting, doubts=(*self.waiting.doubts[:-1], guessed))

    @property
    def guess_is_due(self) -> bool:
        """A guess is never what ends a match whose result is in question."""
        doubt = self.waiting.unguessed
        if doubt is None or not doubt.has_waited_enough(self.match, self.clock.elapsed_s):
            return False
        return not (self.match.after(doubt.question.guess).over and self._doubts_about_the_result())

    @property
    def end_is_due(self) -> bool:
        """Whether `conclude` has anything to do that only the passing of time has brought about."""
        if self.waiting.end_due_s is None:
            return self._whistle_source() is not None
        return self._asked_in_vain and any(doubt.played_on for doubt in self.waiting.doubts)

    def conclude(self) -> None:
        """Ends the match if that is due and no question about its result is open. Call after each change."""
        if not self.match.over and (self.waiting.deferred or self._whistle_source()):
            self._close_needless_questions()
            if self.waiting.doubts:
                if self.waiting.end_due_s is None:
                    self.waiting = replace(self.waiting, end_due_s=self.clock.elapsed_s)
                    self.change.cues.append("question")
                return
            deferred, self.waiting = self.waiting.deferred, replace(self.waiting, deferred=())
            self._submit_those_allowed(deferred)
            if source := self._whistle_source():
                self.waiting = Waiting()
                self.enter(self.match.play(TIME_UP), source)
        self.waiting = Waiting() if self.match.over else replace(self.waiting, end_due_s=None)

    def submit(self, play: Submission) -> Ruling[Any]:
        """Plays an action, unless it would end the match over a question about the result."""
        ruling = self.match.play(play.action)
        ends = not ruling.refused and (ruling.match.over or _is_whistle(ruling.action))
        if self.waiting.deferred or (ends and self._doubts_about_the_result()):
            self.waiting = replace(self.waiting, deferred=(*self.waiting.deferred, play))
            return self._told_to_wait(ruling.action)
        if ends:
            self.waiting = replace(self.waiting, doubts=())
        return self.enter(ruling, play.source, play.replay)

    def enter(self, ruling: Ruling[Any], source: str, replay: str | None = None) -> Ruling[Any]:
        """Makes a ruling part of the match."""
        before, ruling = self.match, ruling.made_public()
        self.match = ruling.match
        self.entries += 1
        self._put_the_clock_back(before)
        self.played_s = self.clock.elapsed_s
        self.change.entries.append(Entry(self.entries, self.clock.elapsed_s, source, ruling.as_json()))
        play = Play(self.entries, source, ruling, replay)
        if source != "replayed" or self.match.over:
            self.change.plays.append(play)
            self.last = play if ruling.calls else self.last
        return ruling

    def _put_the_clock_back(self, before: Match[Any]) -> None:
        """A match that is opened again after its time gets a minute, or the whistle would go at once."""
        had_ended = before.over or before.state.time_is_up
        reopened = had_ended and self.match.in_play and not self.match.state.time_is_up
        if self.match.depth == 0:
            self.clock.set(0)
        elif reopened and self.limit_s and self.clock.elapsed_s >= self.limit_s:
            self.clock.set(max(0, self.limit_s - LAST_MINUTE_S))

    def _whistle_source(self) -> str | None:
        """Who would blow the final whistle now. The clock never cuts short a shoot-out that has to decide."""
        rules, state = self.match.rules, self.match.state
        if not self.match.in_play or not whistle_is_fair(rules, state):
            return None
        if self.waiting.finishing:
            return "hub"
        if self.limit_s is None or self.clock.elapsed_s < self.limit_s:
            return None
        return None if state.in_shootout and rules.settings.shootout_when_level else "clock"

    @property
    def _asked_in_vain(self) -> bool:
        since_s = self.waiting.end_due_s
        return since_s is not None and self.clock.elapsed_s - since_s >= PATIENCE_S

    def _doubts_about_the_result(self) -> tuple[Doubt, ...]:
        return tuple(doubt for doubt in self.waiting.doubts if doubt.bears_on_the_result(self.match))

    def _close_needless_questions(self) -> None:
        """The guess stands where no answer is a goal, or the players played on and let it be asked twice."""
        waiting, in_vain = self.waiting, self._asked_in_vain
        kept = tuple(doubt for doubt in self._doubts_about_the_result() if not (doubt.played_on and in_vain))
        guess: Iterable[Submission] = ()
        if (doubt := waiting.unguessed) and doubt not in kept:
            guess = (Submission(action, "guess", doubt.id) for action in doubt.question.guess)
        self.waiting = replace(waiting, doubts=kept, deferred=(*guess, *waiting.deferred))

    def _submit_those_allowed(self, plays: Iterable[Submission]) -> None:
        for play in plays:
            if not self.expected.play(play.action).refused:
                self.submit(play)

    def _told_to_wait(self, action: Json) -> Ruling[Any]:
        return Ruling(action, (Call("waiting", "both", ANSWER_FIRST),), self.match)


def _is_whistle(action: Json) -> bool:
    return action.get("do") == "time_up" or bool(action.get("end"))
