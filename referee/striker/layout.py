"""The `[striker]` section of a board file."""

from collections import Counter
from itertools import combinations
from math import dist
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from referee.game import Layout
from referee.geometry import SIDES, Length, Point, Side, Sides
from referee.inputs import AnyCase, InputError, Model, Name
from referee.messages import Message

Card = Annotated[Literal["dribble", "super_dribble", "pass", "super_pass", "feint"], AnyCase]
Role = Annotated[Literal["centre", "shoot", "long_shot", "super_point"], AnyCase]
Zone = Annotated[Literal["left", "centre", "right"], AnyCase]
Bonus = Annotated[Literal["super_shot", "drop_keeper", "restore_keepers"], AnyCase]
Lines = Annotated[tuple[tuple[Name, Name], ...], Field(max_length=2000)]


def kind_of(card: Card) -> str:
    """`dribble`, `pass` or `feint`, super or not."""
    return card.removeprefix("super_")


class Square(Model):
    """`home` and `away` say what the square is for that side when it attacks."""

    id: Name
    at_mm: Point
    home: Role | None = None
    away: Role | None = None

    def role(self, side: Side) -> Role | None:
        return self.home if side == "home" else self.away


class Goal(Model):
    """Where keepers stand. Left and right are the attacker's."""

    left: Point
    centre: Point
    right: Point
    long_left: Point | None = None
    long_right: Point | None = None

    def zones(self, long: bool) -> dict[Zone, Point]:
        if not long:
            return {"left": self.left, "centre": self.centre, "right": self.right}
        return (
            {"left": self.long_left, "right": self.long_right} if self.long_left and self.long_right else {}
        )


class BonusPlaces(Model):
    super_shot: Point
    drop_keeper: Point
    restore_keepers: Point


class StrikerLayout(Layout):
    turns: Annotated[int, Field(ge=1, le=60)] = 12
    square_diameter_mm: Length
    squares: Annotated[tuple[Square, ...], Field(min_length=2, max_length=200)]
    dribble_lines: Lines
    pass_lines: Lines
    deck: dict[Card, Annotated[int, Field(ge=0, le=20)]]
    steps: dict[Card, Annotated[int, Field(ge=1, le=10)]]
    time_track_mm: Annotated[tuple[Point, ...], Field(max_length=61)]
    """From kick-off (0) to the last turn."""
    card_slots_mm: Sides[Point]
    goals_mm: Sides[Goal]
    """By the side that defends the goal."""
    score_track_mm: Sides[Annotated[tuple[Point, ...], Field(max_length=30)]] | None = None
    """From 0 goals up, for the chips `score:home` and `score:away`."""
    toss_mm: Sides[Point] | None = None
    """The toss's winner puts the `star` chip on that side's place."""
    bonus_mm: BonusPlaces | None = None
    """At a super point the attacker puts the `star` chip on one of these."""
    super_shot_slot_mm: Point | None = None
    """Laying `card:super_shot` here spends it on the shot being taken."""

    def square(self, square_id: str) -> Square:
        return next(square for square in self.squares if square.id == square_id)

    def centre(self, side: Side) -> str:
        return next(square.id for square in self.squares if square.role(side) == "centre")

    def full_hand(self) -> tuple[Card, ...]:
        return tuple(Counter(self.deck).elements())

    def reach(self, start: str, card: Card) -> frozenset[str]:
        """The squares that this card may take the ball to, `start` included."""
        lines = self.dribble_lines if kind_of(card) == "dribble" else self.pass_lines
        reached = {start}
        for _ in range(self.steps[card]):
            reached |= {end for line in lines if reached.intersection(line) for end in line}
        return frozenset(reached)

    def places(self) -> dict[str, Point]:
        places = {f"squares.{square.id}": square.at_mm for square in self.squares}
        places |= {f"time_track_mm {n}": at for n, at in enumerate(self.time_track_mm)}
        places |= {f"bonus_mm.{name}": at for name, at in self.bonus_mm or ()}
        for side in SIDES:
            places[f"card_slots_mm.{side}"] = self.card_slots_mm[side]
            places |= {f"goals_mm.{side}.{zone}": at for zone, at in self.goals_mm[side] if at}
            if self.toss_mm:
                places[f"toss_mm.{side}"] = self.toss_mm[side]
            if self.score_track_mm:
                places |= {f"score_track_mm.{side} {n}": at for n, at in enumerate(self.score_track_mm[side])}
        if self.super_shot_slot_mm:
            places["super_shot_slot_mm"] = self.super_shot_slot_mm
        return places

    @model_validator(mode="after")
    def _squares_are_distinct(self) -> Self:
        for a, b in combinations(self.squares, 2):
            names = {"first": a.id, "second": b.id}
            if a.id == b.id:
                raise InputError(Message("square_twice", "two squares are called %(first)s", names))
            if dist(a.at_mm, b.at_mm) < self.square_diameter_mm:
                raise InputError(
                    Message("squares_overlap", "the squares %(first)s and %(second)s overlap", names)
                )
        return self

    @model_validator(mode="after")
    def _lines_join_squares(self) -> Self:
        known = {square.id for square in self.squares}
        for line in (*self.dribble_lines, *self.pass_lines):
            for end in set(line) - known:
                values = {"line": "-".join(line), "square": end}
                raise InputError(
                    Message("unknown_square", "the line %(line)s names an unknown square, %(square)s", values)
                )
        return self

    @model_validator(mode="after")
    def _each_side_can_play(self) -> Self:
        for side, defence in (SIDES, SIDES[::-1]):
            roles = Counter(square.role(side) for square in self.squares)
            values = {"side": side}
            if roles["centre"] != 1:
                raise InputError(Message("one_centre", "%(side)s needs exactly one centre square", values))
            if not roles["shoot"] and not roles["long_shot"]:
                raise InputError(Message("no_shot", "%(side)s has no square to shoot from", values))
            if roles["long_shot"] and not self.goals_mm[defence].zones(long=True):
                raise InputError(
                    Message(
                        "no_long_goal", "%(side)s has a long-shot square but no long goal to aim at", values
                    )
                )
        return self

    @model_validator(mode="after")
    def _deck_and_track_are_whole(self) -> Self:
        if len({kind_of(card) for card in self.full_hand()}) < 2:
            raise InputError(Message("thin_deck", "the deck needs at least two kinds of card"))
        for card in self.full_hand():
            if card != "feint" and card not in self.steps:
                raise InputError(
                    Message("no_steps", "steps does not say how far %(card)s moves", {"card": card})
                )
        self.require_track(self.turns)
        return self

    def require_track(self, turns: int) -> None:
        if len(self.time_track_mm) <= turns:
            values = {"turns": turns, "spaces": turns + 1}
            raise InputError(
                Message("short_track", "%(turns)s turns need a time track of %(spaces)s spaces", values)
            )
