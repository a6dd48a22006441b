"""A match is its log of actions. Playing one gives a new Match and leaves the old one as it was."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic

from referee.actions import Correction
from referee.board import Board
from referee.corrections import correct
from referee.endings import whistle
from referee.game import Call, Outcome, Refusal, Rules, S
from referee.games import ALONE, GAMES
from referee.inputs import InputError, Json, Model, fold, fold_keys, validate
from referee.messages import Message, Translate
from referee.score_only import ScoreOnly

MATCH_OVER = Message("match_over", "The match is over.")
TIME_UP = Message("time_up", "Time is up: the match ends as it stands.")
UNDONE = Message("undo", "The last play is taken back.")
NOTHING_TO_UNDO = Message("nothing_to_undo", "There is nothing to take back.")
HEAD_START_DECIDES = Message("head_start", "That head start would end the match before it begins.")
MALFORMED = Message("malformed", "That is not a move in this game.")


@dataclass(frozen=True, eq=False)
class Match(Generic[S]):
    rules: Rules[S]
    state: S
    action: Json | None = None
    """The accepted action that led here from `previous`."""
    previous: "Match[S] | None" = field(default=None, repr=False)
    depth: int = 0
    """How many accepted actions stand."""
    calls: tuple[Call, ...] = ()
    """Those that `action` brought."""

    @staticmethod
    def on(board: Board, settings: Mapping[str, object] | None = None) -> "Match[Any]":
        """A match that awaits its start. Raises InputError for a setting that cannot be used."""
        if board.game is None:
            raise InputError(Message("no_game", "names no game, so it serves `see` alone"), board.path)
        game = GAMES[board.game]
        rules = game(board.layout, validate(game.settings_model, dict(settings or {}), "setting"))
        if rules.settings.score_only:
            rules = ScoreOnly(rules)
        elif rules.settings.alone:
            rules = ALONE[board.game](rules.layout, rules.settings)
        if rules.score_ending(rules.settings.head_start):
            raise InputError(HEAD_START_DECIDES)
        return Match(rules, replace(rules.opening(), score=rules.settings.head_start))

    def play(self, action: Json) -> "Ruling[S]":
        """Rules on any action at all. A refused one leaves the match as it is."""
        try:
            verb, fields, action = self._read(action)
            if verb == "undo":
                return self._undo(action)
            state, calls = self._rule(verb, fields)
        except Refusal as refusal:
            offender = refusal.offender or self.state.attacker
            return Ruling(action, (Call("refused", offender, refusal.rule),), self)
        after = Match(self.rules, state, action, self, self.depth + 1, tuple(calls))
        return Ruling(action, after.calls, after)

    def after(self, actions: Iterable[Json]) -> "Match[S]":
        match = self
        for action in actions:
            match = match.play(action).match
        return match

    def actions_since(self, depth: int) -> list[Json]:
        """The accepted actions that stand after the first `depth`, oldest first."""
        actions, match = [], self
        while match.depth > depth and match.previous and match.action:
            actions.append(match.action)
            match = match.previous
        return actions[::-1]

    def at_depth(self, depth: int) -> "Match[S]":
        """The match as it was when that many actions stood."""
        match = self
        while match.depth > depth and match.previous:
            match = match.previous
        return match

    def same_as(self, other: "Match[Any]") -> bool:
        """Whether both are the same match at the same point, however each got there."""
        return self.rules is other.rules and self.depth == other.depth and self.state == other.state

    @property
    def over(self) -> bool:
        return self.state.awaiting == "nothing"

    @property
    def in_play(self) -> bool:
        return self.depth > 0 and not self.over

    def instruction(self) -> Message:
        return MATCH_OVER if self.over else self.rules.instruction(self.state)

    def public_state(self) -> Json:
        """The state as anyone may see it."""
        state = self.state
        return {
            "score": state.score.model_dump(),
            "shootout": state.shootout.model_dump(),
            "period": state.period,
            "awaiting": state.awaiting,
            "winner": state.winner,
            "attacker": state.attacker,
            "kicks": [kick._asdict() for kick in state.kicks],
            **self.rules.details(state),
        }

    def _read(self, action: Json) -> tuple[str, Model, Json]:
        """The action's verb, its validated fields, and its tidy spelling."""
        try:
            given = fold_keys(action)
            verb = str(fold(given.pop("do")))
            fields = validate(Model if verb in ("undo", "time_up") else self.rules.actions[verb], given)
        except (InputError, KeyError):
            raise Refusal(MALFORMED) from None
        return verb, fields, {"do": verb, **fields.model_dump(mode="json", exclude_defaults=True)}

    def _undo(self, action: Json) -> "Ruling[S]":
        if self.previous is None:
            raise Refusal(NOTHING_TO_UNDO)
        return Ruling(action, (Call("undo", self.previous.state.attacker, UNDONE),), self.previous)

    def _rule(self, verb: str, fields: Model) -> Outcome[S]:
        if isinstance(fields, Correction):
            return correct(self.rules, self.state, fields)
        if self.over:
            raise Refusal(MATCH_OVER)
        if verb == "time_up":
            return whistle(self.rules, self.state, TIME_UP)
        return self.rules.rule(self.state, fields)


@dataclass(frozen=True)
class Ruling(Generic[S]):
    action: Json
    calls: tuple[Call, ...]
    match: Match[S]
    """The match after the action."""

    @property
    def refused(self) -> bool:
        return any(call.call == "refused" for call in self.calls)

    @property
    def common_calls(self) -> list[str]:
        """The names of the calls, with each of the game's own given as the common one that it is like."""
        return [self.match.rules.announced_as.get(call.call, call.call) for call in self.calls]

    def made_public(self) -> "Ruling[S]":
        """Without what a refused action had face down. Of a malformed one only a known verb is kept."""
        if not self.refused:
            return self
        rules = self.match.rules
        if self.calls[0].rule == MALFORMED:
            kept = ["do"] if self.action.get("do") in list(rules.actions) else []
        else:
            kept = [key for key in self.action if key not in rules.face_down]
        return replace(self, action={key: self.action[key] for key in kept})

    def as_json(self, translate: Translate = str) -> Json:
        calls = [call.as_json(translate) for call in self.calls]
        return {"action": self.action, "calls": calls, "state": self.match.public_state()}
