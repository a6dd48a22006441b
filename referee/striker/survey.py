"""Which kind of card beat which."""

from itertools import product

from referee.inputs import Json
from referee.messages import Message
from referee.striker.layout import kind_of
from referee.survey import Survey

KINDS = {
    "dribble": Message("survey", "Dribble"),
    "pass": Message("survey", "Pass"),
    "feint": Message("survey", "Feint"),
}


def _duel(action: Json, before: Json) -> str | None:
    """The attacker's kind of card, then the defender's. A late card always loses, so it is left out."""
    if action["do"] != "cards" or action.get("late"):
        return None
    attack, defence = ("home", "away") if before["attacker"] == "home" else ("away", "home")
    return f"{kind_of(action[attack])} {kind_of(action[defence])}"


def _label(duel: str) -> Message:
    attack, _, defence = duel.partition(" ")
    cards = {"attack": KINDS.get(attack, attack), "defence": KINDS.get(defence, defence)}
    if attack == defence:
        return Message("survey", "%(defence)s stopped %(attack)s", cards)
    return Message("survey", "%(attack)s beat %(defence)s", cards)


CARD_DUELS = Survey(
    title=Message("survey", "Which card beat which?"),
    outcome=_duel,
    label=_label,
    usual_outcomes=tuple(map(" ".join, product(KINDS, repeat=2))),
    questions=(
        Message("survey", "Which card did the attackers show most often?"),
        Message("survey", "How many attacks got through, and how many were stopped?"),
        Message("survey", "You are defending. Which card would you show, and why?"),
    ),
)
