"""Scripts a game of Card Striker."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from math import copysign, cos, pi

from device.simulator.conditions import Conditions
from device.simulator.picture.pieces import Pose
from device.simulator.picture.sprites import Sprite
from device.simulator.stage import Thing
from device.simulator.tabletop import Tabletop
from referee.board import Board
from referee.geometry import SIDES, Point, Side
from referee.match import Match
from referee.striker.layout import StrikerLayout, Zone
from referee.striker.state import StrikerState

CHIP_WITHIN_MM = 3
"""How far from the middle of its place a chip is put down."""
CARD_WITHIN_MM = 5
CARD_WITHIN_DEG = 10
TOGETHER_S = 0.15
"""Cards that are shown "at once" land at most this far apart."""
TURN_OVER_S = 0.3


class StrikerTabletop(Tabletop[StrikerState]):
    def __init__(self, board: Board, conditions: Conditions, match: Match[StrikerState]) -> None:
        super().__init__(board, conditions, match)
        self.layout: StrikerLayout = match.rules.layout
        for kind, at_mm in self._places().items():
            self.pieces[kind] = self.lying(self._chip(kind, at_mm))
        self.ball = self.pieces["ball"]
        self.cards: list[tuple[Side, Thing]] = []
        self.keepers: dict[Zone, Thing] = {}
        self._goal: dict[Zone, Point] = {}
        self._star: Thing | None = None
        self._shot: tuple[Thing, Zone, bool] | None = None

    def has(self, kind: str) -> bool:
        return self.stage.artwork.piece(kind) is not None

    def ball_place(self) -> Point:
        return self.layout.square(self.match.state.ball).at_mm

    def _places(self) -> dict[str, Point]:
        """Where the match has each chip that is always on the board."""
        state, layout = self.match.state, self.layout
        places = {"ball": self.ball_place(), "time": layout.time_track_mm[state.time_chip]}
        for side in SIDES:
            if layout.score_track_mm and self.has(f"score:{side}"):
                track = layout.score_track_mm[side]
                places[f"score:{side}"] = track[min(state.score[side], len(track) - 1)]
        return places

    def _chip(self, kind: str, at_mm: Point, side: Side = "home") -> Pose:
        sprite = self.stage.sprite(kind, SIDES.index(side))
        return Pose(sprite, self.near(at_mm, CHIP_WITHIN_MM), self.draw.uniform(0, 360))

    def _at_once(self, *verbs: Callable[[], object], apart_s: float = TOGETHER_S) -> None:
        ends = [self.t]
        for verb in verbs:
            with self.meanwhile(self.draw.uniform(0, apart_s)):
                verb()
                ends.append(self.t)
        self.t = max(ends)

    def tidy(self, leave_cards: bool = False) -> None:
        if not leave_cards:
            self.clear_cards()
        self.clear_keepers()
        if self._star:
            self.take(self._star)
            self._star = None
        if self.match.state.period in ("first_half", "second_half"):
            self.tidy_chips()

    def tidy_chips(self) -> None:
        for kind, at_mm in self._places().items():
            if not self.is_at(self.pieces[kind], at_mm, 2 * CHIP_WITHIN_MM):
                self.move(self.pieces[kind], self.near(at_mm, CHIP_WITHIN_MM))

    # Chips

    def toss(self, side: Side) -> None:
        """The winner puts the star on that side's place, or taps where the board has none."""
        self._choose({"do": "start", "team": side}, self.layout.toss_mm and self.layout.toss_mm[side], side)

    def bonus(self, pick: str) -> None:
        at_mm = self.layout.bonus_mm and getattr(self.layout.bonus_mm, pick)
        self._choose({"do": "bonus", "pick": pick}, at_mm, self.match.state.attacker)

    def _choose(self, action: dict[str, str], at_mm: Point | None, side: Side) -> None:
        if at_mm is None or not self.has("star"):
            self.wait(1)
            self.record(action, self.t, tapped=True)
            self.wait(0.5)
        elif self._star:
            self.record(action, self.move(self._star, self.near(at_mm, CHIP_WITHIN_MM), side=side))
        else:
            self._star, let_go_t = self.bring(self._chip("star", at_mm), side)
            self.record(action, let_go_t)

    def move_time(self, to: int | None = None) -> None:
        """By default, to the space of the turn in play. Going on declines a long shot."""
        self.play_on()
        space = self.match.public_state()["turn"] if to is None else to
        at_mm = self.near(self.layout.time_track_mm[space], CHIP_WITHIN_MM)
        let_go_t = self.move(self.pieces["time"], at_mm, slide=self.draw.random() < 0.5)
        self.record({"do": "time", "to": space}, let_go_t)

    def move_score(self, side: Side, to: int | None = None) -> None:
        assert self.layout.score_track_mm
        at_mm = self.layout.score_track_mm[side][self.match.state.score[side] if to is None else to]
        self.move(self.pieces[f"score:{side}"], self.near(at_mm, CHIP_WITHIN_MM), side=side)

    def move_ball(self, square: str, via: str | None = None) -> None:
        """`via` is tried first, without letting go. To its own square, the ball is only tapped."""
        action = {"do": "ball", "to": square}
        stays = square == self.match.state.ball
        if stays and not via:
            hand = self.reach(self.ball.last.at_mm, "point", lift_mm=self.ball.last.top_mm)
            self.wait(0.15)
            self.record(action, self.t, implied=True)
            self.withdraw(hand)
            return
        stops = [self.near(self.layout.square(name).at_mm, CHIP_WITHIN_MM) for name in (via, square) if name]
        self.record(action, self.move(self.ball, *stops, slide=self.draw.random() < 0.5), implied=stays)

    def play_on(self) -> None:
        """Declines a long shot, if one is on offer. There is nothing to see."""
        self.record({"do": "play_on"}, self.t, implied=True)

    # Cards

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

        self._at_once(*(partial(lay, side) for side in SIDES))
        self.cards += [(side, laid[side][0]) for side in SIDES]
        shown_t = max(let_go_t for _, let_go_t in laid.values())
        for side in (state.attacker, state.defender) if face_down else ():
            self.wait(self.draw.uniform(0.2, 0.8))
            shown_t = self._turn_over(laid[side][0], poses[side].sprite, side)
        self.record(
            {"do": "cards", "home": home, "away": away, "late": late_s > 0 and not face_down}, shown_t
        )

    def _face(self, card: str, side: Side) -> Sprite:
        return self.stage.sprite(f"card:{card}", SIDES.index(side))

    def _card(self, card: str, side: Side, crooked_deg: float = CARD_WITHIN_DEG) -> Pose:
        way_up_deg = 0 if side == self.match.state.attacker else 180
        askew = self.draw.uniform(-1, 1)
        if crooked_deg > CARD_WITHIN_DEG:
            askew = copysign(1, askew)
        at_mm = self.near(self.layout.card_slots_mm[side], CARD_WITHIN_MM)
        return Pose(self._face(card, side), at_mm, way_up_deg + askew * crooked_deg)

    def _touching(self, poses: dict[Side, Pose]) -> dict[Side, Pose]:
        """Both slide towards each other until their edges meet, but neither by more than most of a card."""
        (home_x, _), (away_x, _) = poses["home"].at_mm, poses["away"].at_mm
        width_mm = poses["home"].sprite.size_mm[0]
        closer = copysign(min(max(abs(away_x - home_x) - width_mm, 0) / 2, 0.75 * width_mm), away_x - home_x)
        return {
            side: replace(pose, at_mm=(pose.at_mm[0] + by_mm, pose.at_mm[1]))
            for (side, pose), by_mm in zip(poses.items(), (closer, -closer), strict=True)
        }

    def _turn_over(self, card: Thing, face: Sprite, side: Side) -> float:
        down = card.last
        up = replace(down, sprite=face)
        from_deg = self.seat_deg(down.at_mm, side)
        hand = self.reach(self.grip_mm(down, from_deg), side=side, from_deg=from_deg, lift_mm=3)

        def turning(share: float) -> Pose:
            squash = max(abs(cos(pi * share)), 0.05)
            return replace(down if share < 0.5 else up, squash=squash, lift_mm=20 * (1 - squash))

        card.follow(self.t, TURN_OVER_S, turning)
        self.move_hand(hand, hand.last.at_mm, 25, TURN_OVER_S / 2)
        self.move_hand(hand, hand.last.at_mm, 3, TURN_OVER_S / 2)
        turned_t = self.t
        self.withdraw(hand)
        return turned_t

    def clear_cards(self) -> None:
        """Each player takes the top card, until none is left."""
        while self.cards:
            tops = dict(self.cards)
            self._at_once(*(partial(self.take, card, side) for side, card in tops.items()), apart_s=0.3)
            self.cards = [(side, card) for side, card in self.cards if card is not tops[side]]

    # Shots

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

    def place_keepers(self, *zones: Zone) -> None:
        state = self.match.state
        self._goal = self.layout.goals_mm[state.defender].zones(long=state.awaiting == "long_shot")
        for zone in zones:
            keeper = self._chip("keeper", self._goal[zone], state.defender)
            self.keepers[zone], _ = self.bring(keeper, state.defender)

    def slide_keeper(self, from_zone: Zone, to_zone: Zone) -> None:
        keeper = self.keepers[from_zone]
        self.move(keeper, self.near(self._goal[to_zone], CHIP_WITHIN_MM), slide=True)
        self.keepers[to_zone] = self.keepers.pop(from_zone)

    def turn_shot(self) -> None:
        assert self._shot
        (card, aim, super_shot), self._shot = self._shot, None
        side = self.match.state.attacker
        turned_t = self._turn_over(card, self._face(aim, side), side)
        self.record({"do": "shoot", "aim": aim, "keepers": list(self.keepers), "super": super_shot}, turned_t)

    def clear_keepers(self) -> None:
        self._at_once(*(partial(self.take, keeper) for keeper in self.keepers.values()), apart_s=0.4)
        self.keepers = {}
