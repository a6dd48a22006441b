"""Turns what lies on a Card Striker board into the play that the referee awaits."""

from math import inf
from typing import Any, cast

from referee.board import Board
from referee.geometry import Point
from referee.inputs import Json
from referee.match import Match
from referee.striker.layout import StrikerLayout
from referee.striker.rules import Striker
from referee.striker.state import StrikerState
from vision.games.striker.cards import PlayCards
from vision.games.striker.comparing import compare
from vision.games.striker.differences import Reconciler, most_pressing
from vision.games.striker.laid_card import Age
from vision.games.striker.lone_player import LonePlayer
from vision.games.striker.missed import ask_about_shot, before_cards, from_the_wrong_square
from vision.games.striker.moment import Moment
from vision.games.striker.moves import read_clock, read_move
from vision.games.striker.position import TablePosition
from vision.games.striker.shots import Shots
from vision.games.striker.space_reader import SpaceReader
from vision.games.striker.star import read_bonus, read_toss
from vision.games.striker.timing import SETTLE_S, TOGETHER_S
from vision.reports import Event, Hint, Report
from vision.scene import Scene, Watcher
from vision.sighting import Sighter

CHIPS_FIRST_S = 0.3
"""After a look for a card in vain. Longer, and a shadow along a track of spaces would keep cards waiting."""


class StrikerWatcher(Watcher):
    """Gives at most one event a frame, so that each is read against the match that the last one left."""

    needs_every_frame = False
    slow_interval_s = can_wait_s = SETTLE_S
    """Only pieces at rest matter, so two frames that show a rest are as many as it takes."""

    def __init__(self, board: Board, sighter: Sighter) -> None:
        super().__init__(board, sighter)
        layout = cast(StrikerLayout, board.layout)
        self._table = TablePosition(board, layout, sighter)
        self._spaces = SpaceReader(self._table, sighter)
        self._cards, self._shots, self._reconciler = PlayCards(), Shots(), Reconciler()
        self._lone_player = LonePlayer(self._table, hand_size=len(layout.full_hand()))
        self._began_t = inf
        self._expected: Match[StrikerState] | None = None
        self._tapped: Json | None = None
        """Cards that were tapped in before they were seen. When they are laid, they are not a new turn."""

    def watch(self, scene: Scene, match: Match[Any]) -> Report:
        self._look(scene, match)
        self._table.follow(scene, match.state)
        judge = self._lone_player.judge if match.rules.computer_side else self._judge
        event, hint = judge(scene.t, match)
        in_order = not (event or hint) and self._table.ball.in_sight
        return Report((event,) if event else (), hint, pieces_mm=self._chips_mm(), in_order=in_order)

    def _judge(self, t: float, match: Match[StrikerState]) -> tuple[Event | None, Hint | None]:
        now = Moment(t, self._table, match)
        if self._expected and not match.same_as(self._expected):
            self._adapt(now, self._expected)
        self._expected = match
        self._skip_tapped_cards(now)
        event = self._read(now)
        if not event:
            differences = compare(now, self._cards.difference(now))
            event = self._reconciler.at_rest(now, differences)
        if event:
            self._expected = match.after(event.guess)
            self._note(now, self._expected.actions_since(match.depth))
            now = Moment(t, self._table, self._expected)
            differences = compare(now, self._cards.difference(now))
        return event, most_pressing(differences)

    def _look(self, scene: Scene, match: Match[StrikerState]) -> bool:
        """Brings the table up to date with one close look at most, and tells whether it took one.

        Cards come first, but not at the start or after a look in vain: a fan must not keep the chips waiting.
        """
        is_last_turn = match.state.turn >= cast(Striker, match.rules).turns
        cards, wanted = self._table.cards, self._table.wanted(scene.t, match.state, is_last_turn)
        chips = (chip for group in self._table.groups for s in group if s.clear for chip in s.reading.found)
        self._began_t = min(self._began_t, scene.t)
        if scene.t < max(cards.in_vain_t + CHIPS_FIRST_S, self._began_t + TOGETHER_S):
            has_looked = self._spaces.update(scene, wanted, may_look_closely=True)
            return cards.update(scene, chips, not has_looked) or has_looked
        has_looked = cards.update(scene, chips, may_look_closely=True)
        return self._spaces.update(scene, wanted, not has_looked) or has_looked

    def _read(self, now: Moment) -> Event | None:
        match now.state.awaiting:
            case "start":
                return read_toss(now)
            case "cards":
                return read_clock(now) or before_cards(now) or self._cards.read(now) or ask_about_shot(now)
            case "ball":
                move = read_move(now)
                return from_the_wrong_square(now, move) if move else read_clock(now)
            case "bonus":
                return read_bonus(now) or read_clock(now)
            case "shot" | "long_shot":
                return self._shots.read(now) or read_clock(now)
        return None

    def _note(self, now: Moment, actions: list[Json]) -> None:
        """A play that was inferred from the next one leaves `ruled_t`, so that the next one still counts."""
        for action in actions:
            stay = action == {"do": "ball", "to": now.state.ball}
            if action["do"] == "ball" and not stay:
                self._table.ruled_t = max(self._table.ruled_t, self._table.ball.arrival.to_t)
            elif action["do"] == "start":
                self._table.ball.moved = False
            elif action["do"] in ("cards", "shoot"):
                next_t = min((card.shown_t for card in now.uncounted_cards), default=now.t)
                self._table.ruled_t, self._tapped = max(self._table.ruled_t, next_t), None

    def _adapt(self, now: Moment, expected: Match[StrikerState]) -> None:
        """Follows a tap, an undo, another answer or a new match, so that no play is counted twice."""
        ours, theirs = expected.actions_since(0), now.match.actions_since(0)
        shared = next((n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), None)
        shared = min(len(ours), len(theirs)) if shared is None else shared
        undone, added = ([action["do"] for action in log[shared:]] for log in (ours, theirs))
        if {*undone, *added} - {"time"}:
            self._table.ruled_t = now.t
        if now.state.awaiting == "start" or now.rules is not expected.rules:
            self._table.cards.spend()
            self._table.ball.moved = self._table.cards_guessed = False
            self._tapped = None
        elif added.count("cards") > undone.count("cards"):
            self._tapped = next(action for action in reversed(theirs) if action["do"] == "cards")
            if now.play_cards(Age.SHIFTED):
                self._tapped = None
            self._table.cards.spend()
        elif added.count("shoot") > undone.count("shoot"):
            self._table.cards.spend()
        elif undone and now.state.awaiting == "cards" and added.count("cards") < undone.count("cards"):
            self._cards.set_aside(now.play_cards(Age.SPENT))
        elif "shoot" in undone and now.state.awaiting in ("shot", "long_shot"):
            self._shots.set_aside(now)

    def _skip_tapped_cards(self, now: Moment) -> None:
        pair = now.play_cards(Age.SHIFTED) if self._tapped else {}
        if self._tapped and pair:
            if not now.clock_went_on and all(self._tapped[side] in card.faces for side, card in pair.items()):
                self._table.cards.spend()
            self._tapped = None

    def _chips_mm(self) -> dict[str, Point]:
        return {chip.kind: chip.at_mm for chip in self._table.chips if chip.at_mm and chip.missing_t is None}
