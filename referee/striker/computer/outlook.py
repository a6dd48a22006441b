"""What a position is worth, in goals, over the next few turns of play with full hands."""

from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from referee.geometry import Side, other
from referee.striker.layout import Bonus, Card, StrikerLayout, kind_of
from referee.striker.rules import Striker
from referee.striker.state import Keepers, StrikerState

Guard = tuple[int, bool]
"""The fields of `Keepers`, in a form that is quick to hash."""
FRESH: Guard = (Keepers().count, False)
ZONES, LONG_ZONES = 3, 2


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


class Outlook:
    """Each worth is the attacker's goals less the defender's, with `turns` more to come after this one."""

    def __init__(self, layout: StrikerLayout, min_keepers: int, super_shot_works: bool) -> None:
        self._min_keepers, self._super_shot_works = min_keepers, super_shot_works
        self._deck = layout.full_hand()
        self._centre, self._square, self._reach = map(cache, (layout.centre, layout.square, layout.reach))
        every = [Keepers(count=n, flipped=flipped) for n, flipped in product(range(3), (False, True))]
        self._feinted = {_guard(keepers): _guard(keepers.after_feint(min_keepers)) for keepers in every}
        self._dropped = {_guard(keepers): _guard(keepers.dropped(min_keepers)) for keepers in every}
        self._before_cards = cache(self._solve_turn)
        self.on_arrival = cache(self._on_arrival)

    def at_end_of_turn(self, position: Position, turns: int) -> float:
        return self._before_cards(position, turns - 1) if turns else 0.0

    def of_losing_the_ball(self, position: Position, turns: int) -> float:
        return -self.at_end_of_turn(position.turned_over(), turns)

    def of_success(self, position: Position, turns: int, card: Card) -> float:
        if card == "feint":
            feinted = position._replace(their_keepers=self._feinted[position.their_keepers])
            return self.at_end_of_turn(feinted, turns)
        return max(self.of_moves(position, turns, card).values())

    def of_moves(self, position: Position, turns: int, card: Card) -> dict[str, float]:
        moves = self._reach(position.ball, card) - {position.ball}
        worths = {square: self.on_arrival(position._replace(ball=square), turns) for square in sorted(moves)}
        return worths | {position.ball: self.at_end_of_turn(position, turns)}

    def of_bonuses(self, position: Position, turns: int) -> dict[Bonus, float]:
        picked: dict[Bonus, Position] = {
            "drop_keeper": position._replace(their_keepers=self._dropped[position.their_keepers]),
            "restore_keepers": position._replace(own_keepers=FRESH),
        }
        if position.super_shot is None:
            picked["super_shot"] = position._replace(super_shot=position.attacker)
        return {pick: self.at_end_of_turn(after, turns) for pick, after in picked.items()}

    def of_shots(self, position: Position, turns: int, long: bool) -> dict[Literal["plain", "super"], float]:
        """Aiming and keeping at random is the equilibrium of a shot, so it scores in the share left open."""
        count, defender = position.their_keepers[0], other(position.attacker)

        def worth(keepers: int, holder: Side | None) -> float:
            kick_off = Position(self._centre(defender), defender, FRESH, FRESH, holder)
            return 1 - keepers / (LONG_ZONES if long else ZONES) - self.at_end_of_turn(kick_off, turns)

        plain = worth(count, position.super_shot)
        if position.super_shot == position.attacker and self._super_shot_works and count > self._min_keepers:
            return {"super": worth(count - 1, None), "plain": plain}
        return {"plain": plain}

    def _on_arrival(self, position: Position, turns: int) -> float:
        match self._square(position.ball).role(position.attacker):
            case "shoot":
                return max(self.of_shots(position, turns, long=False).values())
            case "long_shot":
                shots = self.of_shots(position, turns, long=True).values()
                return max(*shots, self.at_end_of_turn(position, turns))
            case "super_point":
                return max(self.of_bonuses(position, turns).values())
        return self.at_end_of_turn(position, turns)

    def _solve_turn(self, position: Position, turns: int) -> float:
        """With every kind in both hands, the equilibrium has a closed form.

        The attacker mixes its n best kinds, each in inverse proportion to what it gains over losing the
        ball. That gains (n - 1) / sum(1 / gain), whichever of them the defence plays.
        """
        lost = self.of_losing_the_ball(position, turns)
        by_card = {card: self.of_success(position, turns, card) - lost for card in dict.fromkeys(self._deck)}
        by_kind: dict[str, list[float]] = {}
        for card in self._deck:
            by_kind.setdefault(kind_of(card), []).append(by_card[card])
        gains = sorted((sum(each) / len(each) for each in by_kind.values()), reverse=True)
        inverses = [1 / gain for gain in gains if gain > 0]
        return lost + max((n / sum(inverses[: n + 1]) for n in range(len(inverses))), default=0.0)


def _guard(keepers: Keepers) -> Guard:
    return keepers.count, keepers.flipped


def outlook_for(rules: Striker) -> Outlook:
    """What has been worked out is kept for the next match on the same board."""
    settings = rules.settings
    return _shared(rules.layout.model_dump_json(), settings.min_keepers, settings.super_shot == "one_fewer")


@lru_cache(maxsize=1)
def _shared(layout_json: str, min_keepers: int, super_shot_works: bool) -> Outlook:
    return Outlook(StrikerLayout.model_validate_json(layout_json), min_keepers, super_shot_works)
