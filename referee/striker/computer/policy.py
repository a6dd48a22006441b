"""The computer's choices. Each follows from a seed and from what anyone at the table can know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import accumulate, combinations
from typing import TypeVar

from referee.equilibrium import Solver
from referee.geometry import Side
from referee.striker.computer.duel import card_payoffs
from referee.striker.computer.outlook import Position, Prospect, Shot, outlook_for
from referee.striker.layout import Bonus, Card, Zone
from referee.striker.rules import Striker
from referee.striker.state import StrikerState

T = TypeVar("T")


@dataclass(frozen=True)
class Skill:
    foresight: int
    """How many turns it looks beyond this one."""
    slips: float = 0
    """The share of its moves and bonuses that it chooses blindly."""
    counts_cards: bool = False
    """It plays the equilibrium. Otherwise it draws any card from its hand."""
    keepers_forgotten: int = 0


SKILLS = {
    "easy": Skill(foresight=1, slips=1.0, keepers_forgotten=1),
    "normal": Skill(foresight=2, slips=0.3),
    "hard": Skill(foresight=5, counts_cards=True),
}
ADDED_TURNS = 2
"""Added time has no fixed length. It is planned for as if so many more turns would follow."""


class Policy:
    """The choices of one side in one state. The state must hold nothing that the other side has laid."""

    def __init__(self, rules: Striker, state: StrikerState, side: Side, skill: Skill, seed: int) -> None:
        self._rules, self._state, self._side, self._skill, self._seed = rules, state, side, skill, seed
        self._outlook, self._position = outlook_for(rules), Position.of(state)
        to_come = max(0, rules.turns - state.turn - (state.awaiting == "cards"))
        self._turns = min(ADDED_TURNS if state.added_time else to_come, skill.foresight)

    def card(self, solve: Solver) -> Card:
        if not self._skill.counts_cards:
            return self._any("card", self._state.hands[self._side])
        odds = self.card_odds(solve)
        mark = self._draw("card") * sum(odds.values())
        return next(card for card, upto in zip(odds, accumulate(odds.values()), strict=True) if upto > mark)

    def card_odds(self, solve: Solver) -> dict[Card, float]:
        state = self._state
        payoffs = card_payoffs(state, self._outlook, self._turns, solve)
        attacks, defences = (dict.fromkeys(state.hands[side]) for side in (state.attacker, state.defender))
        if self._side == state.attacker:
            cards, ours = attacks, tuple(tuple(payoffs[a, d] for d in defences) for a in attacks)
        else:
            cards, ours = defences, tuple(tuple(-payoffs[a, d] for a in attacks) for d in defences)
        return dict(zip(cards, solve(ours).odds, strict=True))

    def square(self) -> str:
        assert self._state.card
        return self._best("square", self._outlook.of_moves(self._position, self._turns, self._state.card))

    def bonus(self) -> Bonus:
        return self._best("bonus", self._outlook.of_bonuses(self._position, self._turns))

    def shot(self) -> Shot:
        if self._state.period == "shootout":
            return "plain"
        long = self._state.awaiting == "long_shot"
        return self._best("shot", self._outlook.of_shots(self._position, self._turns, long))

    def aim(self) -> Zone:
        return self._any("aim", self._zones())

    def keepers(self, super_shot: bool) -> tuple[Zone, ...]:
        """The Super Shot is played face up."""
        allowed = self._rules.keepers_allowed(self._state, super_shot)
        placed = max(allowed - self._skill.keepers_forgotten, 0 if allowed == 0 else 1)
        return self._any("keepers", list(combinations(self._zones(), placed)))

    def _zones(self) -> list[Zone]:
        state = self._state
        return list(self._rules.layout.goals_mm[state.defender].zones(state.awaiting == "long_shot"))

    def _best(self, choice: str, prospects: Mapping[T, Prospect]) -> T:
        if self._draw(f"slip at {choice}") < self._skill.slips:
            return self._any(choice, list(prospects))
        return max(prospects, key=lambda option: prospects[option].worth)

    def _any(self, choice: str, options: Sequence[T]) -> T:
        return options[int(self._draw(choice) * len(options))]

    def _draw(self, choice: str) -> float:
        """From 0 up to 1. It is the same after an undo or a restart, and wherever the time chip is."""
        state = self._state
        moment = (state.period, state.turn, len(state.kicks), state.hands.home, state.hands.away, state.ball)
        digest = blake2b(repr((self._seed, choice, moment)).encode(), digest_size=6).digest()
        return int.from_bytes(digest) / (1 << 48)
