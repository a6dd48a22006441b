"""Scripts a game of Card Striker: its cards, on top of its chips."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from math import copysign, dist
from random import Random

from referee.board import Board
from referee.geometry import SIDES, Point, Side, other
from referee.match import Match
from referee.striker.layout import Zone
from referee.striker.state import StrikerState
from touchline.simulator import bystanders
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.picture.sprites import Sprite
from touchline.simulator.stage import Thing
from touchline.simulator.striker.chips import Chips
from touchline.simulator.striker.fans import fan_of, holding

CARD_WITHIN_MM = 5
CARD_WITHIN_DEG = 10
LOOSE_WITHIN_MM = 70
LOOSE_WITHIN_DEG = 45
TRIES = 100
FAN_CARDS = 4
NUDGED_MM = 20
TOGETHER_S = 0.15
"""Cards that are shown "at once" land at most this far apart."""


class StrikerTable(Chips):
    def __init__(self, board: Board, conditions: Conditions, match: Match[StrikerState]) -> None:
        super().__init__(board, conditions, match)
        self.cards: list[tuple[Side, Thing]] = []
        self._shot: tuple[Thing, Zone, bool] | None = None

    @classmethod
    def habits_on(cls, board: Board) -> frozenset[str]:
        return super().habits_on(board) - {"coin", "pips"}

    def _bystanders(self, draw: Callable[[], Random]) -> dict[str, list[bystanders.Routine]]:
        return super()._bystanders(draw) | {"fan": [self._holding_cards(side, draw()) for side in SIDES]}

    def _holding_cards(self, side: Side, draw: Random) -> bystanders.Routine:
        deck = list(Counter(self.layout.deck).elements())
        fan = fan_of([self._face(card, side) for card in draw.sample(deck, min(FAN_CARDS, len(deck)))])
        yield from holding(
            self.stage, self.people[side], side, fan, list(self.layout.places().values()), draw
        )

    def tidy(self) -> None:
        self.clear_cards()
        self.tidy_chips()

    def show(
        self,
        home: str,
        away: str,
        crooked_deg: float = CARD_WITHIN_DEG,
        touching: bool = False,
        face_down: bool = False,
        late_s: float = 0,
    ) -> None:
        """Both lay a card, the defender's turned round. Cards laid face down are turned one by one."""
        self.play_on()
        state = self.match.state
        poses = {
            side: self._card(card, side, crooked_deg) for side, card in zip(SIDES, (home, away), strict=True)
        }
        if touching:
            poses = self._touching(poses)
        laid: dict[Side, tuple[Thing, float]] = {}

        def lay(side: Side) -> None:
            self.wait(late_s if side == state.defender else 0)
            pose = replace(poses[side], sprite=self._face("back", side)) if face_down else poses[side]
            laid[side] = self.bring(pose, side)

        self.at_once((partial(lay, side) for side in SIDES), TOGETHER_S)
        self.cards += [(side, laid[side][0]) for side in SIDES]
        shown_t = max(let_go_t for _, let_go_t in laid.values())
        for side in (state.attacker, state.defender) if face_down else ():
            self.wait(self.draw.uniform(0.2, 0.8))
            shown_t = self.turn_over(laid[side][0], poses[side].sprite, side)
        self.record(
            {"do": "cards", "home": home, "away": away, "late": late_s > 0 and not face_down}, shown_t
        )

    def _face(self, card: str, side: Side) -> Sprite:
        return self.stage.sprite(f"card:{card}", SIDES.index(side))

    def _card(self, card: str, side: Side, crooked_deg: float = CARD_WITHIN_DEG) -> Placement:
        way_up_deg = 0 if side == self.match.state.attacker else 180
        askew = self.draw.uniform(-1, 1)
        if crooked_deg > CARD_WITHIN_DEG:
            askew = copysign(1, askew)
        face = self._face(card, side)
        if "loose" in self.habits:
            crooked_deg, at_mm = max(crooked_deg, LOOSE_WITHIN_DEG), self._loose_place(side, face)
        else:
            at_mm = self.near(self.layout.card_slots_mm[side], CARD_WITHIN_MM)
        return Placement(face, at_mm, way_up_deg + askew * crooked_deg)

    def _loose_place(self, side: Side, face: Sprite) -> Point:
        """In view, on the player's own side, and not on top of a chip or the Super Shot's card."""
        slots, reach_mm = self.layout.card_slots_mm, max(face.size_mm) / 2
        taken = [chip.last.at_mm for chip in self._chips.values() if chip.last.present]
        if self.match.state.awaiting != "cards":
            taken += [card.last.at_mm for _, card in self.cards]
        for _ in range(TRIES):
            at_mm = self.near(slots[side], LOOSE_WITHIN_MM)
            own_side = dist(at_mm, slots[side]) + 2 * reach_mm < dist(at_mm, slots[other(side)])
            if (
                own_side
                and all(dist(at_mm, at) > reach_mm + 12 for at in taken)
                and self.in_view(at_mm, reach_mm)
            ):
                return at_mm
        return self.near(slots[side], CARD_WITHIN_MM)

    def _touching(self, poses: dict[Side, Placement]) -> dict[Side, Placement]:
        """Both slide together until their edges meet, or a little if their places are far apart."""
        (home_x, _), (away_x, _) = poses["home"].at_mm, poses["away"].at_mm
        width_mm = poses["home"].sprite.size_mm[0]
        to_meet_mm = max(abs(away_x - home_x) - width_mm, 0) / 2
        closer = copysign(to_meet_mm if to_meet_mm < 0.75 * width_mm else NUDGED_MM, away_x - home_x)
        return {
            side: replace(pose, at_mm=(pose.at_mm[0] + by_mm, pose.at_mm[1]))
            for (side, pose), by_mm in zip(poses.items(), (closer, -closer), strict=True)
        }

    def clear_cards(self) -> None:
        """Each player takes the top card, until none is left."""
        while self.cards:
            tops = dict(self.cards)
            self.at_once((partial(self.take, card, side) for side, card in tops.items()), apart_s=0.3)
            self.cards = [(side, card) for side, card in self.cards if card is not tops[side]]

    def shoot(self, aim: Zone, keepers: Iterable[Zone], super_shot: bool = False) -> None:
        self.lay_shot(aim, super_shot)
        self.place_keepers(*keepers)
        self.wait(self.draw.uniform(0.2, 0.6))
        self.turn_shot()

    def lay_shot(self, aim: Zone, super_shot: bool = False) -> None:
        """Face down in the attacker's place, once the play cards are cleared."""
        self.clear_cards()
        side = self.match.state.attacker
        if super_shot:
            assert self.layout.super_shot_slot_mm
            at_mm = self.near(self.layout.super_shot_slot_mm, CARD_WITHIN_MM)
            self.cards.append((side, self.bring(replace(self._card("super_shot", side), at_mm=at_mm))[0]))
        card, _ = self.bring(self._card("back", side))
        self.cards.append((side, card))
        self._shot = card, aim, super_shot

    def turn_shot(self) -> None:
        assert self._shot
        (card, aim, super_shot), self._shot = self._shot, None
        side = self.match.state.attacker
        turned_t = self.turn_over(card, self._face(aim, side), side)
        self.record({"do": "shoot", "aim": aim, "keepers": list(self.keepers), "super": super_shot}, turned_t)
