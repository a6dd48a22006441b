"""What a position is worth, in goals, over the next few turns of play with full hands."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import accumulate, product
from typing import Literal, NamedTuple

from referee.geometry import Side, other
from referee.striker.layout import Bonus, Card, StrikerLayout, kind_of
from referee.striker.rules import Striker
from referee.striker.state import Keepers, StrikerState

Guard = tuple[int, bool]
"""The fields of `Keepers`, in a form that is quick to hash."""
FRESH: Guard = (Keepers().count, False)
ZONES, LONG_ZONES = 3, 2

Shot = Literal["none", "plain", "super"]
"""`none` passes up a long shot."""


class Position(NamedTuple):
    """A state without its hands, score and time."""

    ball: str
    attacker: Side
    own_keepers: Guard
    their_keepers: Guard
    super_shot: Side | None

    @classmethod
    def of(cls, state: StrikerState) -> "Position":
        own, theirs = state.keepers[state.attacker], state.keepers[state.defender]
        guards = (own.count, own.flipped), (theirs.count, theirs.flipped)
        return cls(state.ball, state.attacker, *guards, state.super_shot)

    def turned_over(self) -> "Position":
        defender = other(self.attacker)
        return Position(self.ball, defender, self.their_keepers, self.own_keepers, self.super_shot)


class Prospect(NamedTuple):
    """A way for a turn to end."""

    worth: float
    """The goals of the side that attacked in it, less the other side's."""
    position: Position


class Outlook:
    """Each method looks at a turn after which so many more `turns` are to come."""

    def __init__(self, layout: StrikerLayout, min_keepers: int, super_shot_works: bool) -> None:
        self._min_keepers, self._super_shot_works = min_keepers, super_shot_works
        self.deck = layout.full_hand()
        self._layout, self._reach = layout, cache(layout.reach)
        every = [Keepers(count=n, flipped=flipped) for n, flipped in product(range(3), (False, True))]
        self._feinted = {_guard(keepers): _guard(keepers.after_feint(min_keepers)) for keepers in every}
        self._dropped = {_guard(keepers): _guard(keepers.dropped(min_keepers)) for keepers in every}
        self.gains, self.usual_gain = cache(self._gains), cache(self._usual_gain)
        self.of_playing_on, self._of_arrival = cache(self._of_playing_on), cache(self._arrive)

    def of_losing_the_ball(self, position: Position, turns: int) -> Prospect:
        theirs = self.of_playing_on(position.turned_over(), turns)
        return Prospect(-theirs.worth, theirs.position)

    def of_success(self, position: Position, turns: int, card: Card) -> Prospect:
        if card == "feint":
            feinted = position._replace(their_keepers=self._feinted[position.their_keepers])
            return self.of_playing_on(feinted, turns)
        return _best(self.of_moves(position, turns, card).values())

    def of_moves(self, position: Position, turns: int, card: Card) -> dict[str, Prospect]:
        squares = sorted(self._reach(position.ball, card) - {position.ball})
        moves = {square: self._of_arrival(position._replace(ball=square), turns) for square in squares}
        return moves | {position.ball: self.of_playing_on(position, turns)}

    def of_bonuses(self, position: Position, turns: int) -> dict[Bonus, Prospect]:
        picked: dict[Bonus, Position] = {
            "drop_keeper": position._replace(their_keepers=self._dropped[position.their_keepers]),
            "restore_keepers": position._replace(own_keepers=FRESH),
        }
        if position.super_shot is None:
            picked["super_shot"] = position._replace(super_shot=position.attacker)
        return {pick: self.of_playing_on(after, turns) for pick, after in picked.items()}

    def of_shots(self, position: Position, turns: int, long: bool) -> dict[Shot, Prospect]:
        """Aiming and keeping at random is the equilibrium of a shot, so it scores in the share left open."""
        count, defender = position.their_keepers[0], other(position.attacker)

        def shot(keepers: int, holder: Side | None) -> Prospect:
            kick_off = Position(self._layout.centre(defender), defender, FRESH, FRESH, holder)
            scored = 1 - keepers / (LONG_ZONES if long else ZONES)
            return Prospect(scored - self.of_playing_on(kick_off, turns).worth, kick_off)

        shots: dict[Shot, Prospect] = {"none": self.of_playing_on(position, turns)} if long else {}
        if position.super_shot == position.attacker and self._super_shot_works and count > self._min_keepers:
            shots["super"] = shot(count - 1, None)
        return shots | {"plain": shot(count, position.super_shot)}

    def _arrive(self, position: Position, turns: int) -> Prospect:
        role = self._layout.square(position.ball).role(position.attacker)
        if role in ("shoot", "long_shot"):
            return _best(self.of_shots(position, turns, long=role == "long_shot").values())
        if role == "super_point":
            return _best(self.of_bonuses(position, turns).values())
        return self.of_playing_on(position, turns)

    def _of_playing_on(self, position: Position, turns: int) -> Prospect:
        if not turns:
            return Prospect(0.0, position)
        lost = self.of_losing_the_ball(position, turns - 1).worth
        return Prospect(lost + self.usual_gain(position, turns - 1), position)

    def _gains(self, position: Position, turns: int) -> dict[Card, float]:
        """What each card gains if it succeeds, over losing the ball."""
        lost = self.of_losing_the_ball(position, turns).worth
        return {
            card: self.of_success(position, turns, card).worth - lost for card in dict.fromkeys(self.deck)
        }

    def _usual_gain(self, position: Position, turns: int) -> float:
        """With every kind in both hands, and a super card as often as the deck has one."""
        gains = self.gains(position, turns)
        by_kind: dict[str, list[float]] = {}
        for card in self.deck:
            by_kind.setdefault(kind_of(card), []).append(gains[card])
        return guessing_gain(sum(each) / len(each) for each in by_kind.values())


def guessing_gain(gains: Iterable[float]) -> float:
    """The value of one turn by itself, given what each kind gains unless the defence guesses it.

    The attacker mixes its n best kinds, each in inverse proportion to its gain. That gains
    (n - 1) / sum(1 / gain), whichever of them the defence plays.
    """
    inverses = sorted(1 / gain for gain in gains if gain > 0)
    return max((n / total for n, total in enumerate(accumulate(inverses))), default=0.0)


def _best(prospects: Iterable[Prospect]) -> Prospect:
    return max(prospects, key=lambda prospect: prospect.worth)


def _guard(keepers: Keepers) -> Guard:
    return keepers.count, keepers.flipped


def outlook_for(rules: Striker) -> Outlook:
    """What has been worked out is kept for the next match on the same board."""
    settings = rules.settings
    return _shared(rules.layout.model_dump_json(), settings.min_keepers, settings.super_shot == "one_fewer")


@lru_cache(maxsize=1)
def _shared(layout_json: str, min_keepers: int, super_shot_works: bool) -> Outlook:
    return Outlook(StrikerLayout.model_validate_json(layout_json), min_keepers, super_shot_works)
