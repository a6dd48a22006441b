"""The guide to a first match of Billon."""

from collections.abc import Iterator, Sequence

from referee.billon import rulebook as book
from referee.billon.layout import GOAL_COLOUR
from referee.billon.rules import Billon, BillonState
from referee.game import Call
from referee.guide import Guide, Placing
from referee.messages import Message

PUCK = Message("puck", "Put the puck on the centre spot.")
DIE = Message("die", "Put the die down beside the pitch.")

AIM = Message("aim", "Flick the puck from hole to hole, and then into the other team's green goal.")
ROLL = Message("roll", "The die tells you which colour of hole to go for.")
FLICK = Message("flick", "Flick the puck with one finger. It has to stop inside the hole.")
GREEN = Message("green", "Green means the goal! Get over the halfway line, then shoot.")
SHOOT = Message("shoot", "You are in the other team's half, so you may shoot at the green goal.")
GOAL = Message("goal", "After a goal, the other team starts from the centre spot.")
LEAD_OF_TWO = Message("lead_of_two", "Get two goals ahead, and you win.")
SHOOTOUT = Message("shootout", "Take five shots each, with a different finger every time.")
GOLDEN_GOAL = Message("golden_goal", "Now use your other hand. Score, and you can win!")
TOO_SOON = Message("too_soon", "That shot came too soon. Shoot only when the goal has a white ring.")

BEHIND_RULE = {
    book.FLICK_SPENT: Message("flick_spent", "Not in yet? You have another flick, from where the puck lies."),
    book.HOLE_IN: Message("hole_in", "The right colour! You keep the puck, and roll again."),
    book.NO_FLICKS_LEFT: Message("no_flicks_left", "When your flicks run out, the other team has the puck."),
    book.WRONG_COLOUR: Message("wrong_colour", "In the wrong colour, the puck goes to the other team."),
    book.SAME_HOLE: Message("same_hole", "You may not go back into the hole that you started from."),
    book.TOUCHLINE: Message("touchline", "Over the side! The other team plays from where it went out."),
    book.GOAL_LINE: Message("goal_line", "Over the end! The other team plays from the mark by the goal."),
    book.OWN_GOAL: Message("own_goal", "That is your own goal. Go for the one at the other end."),
    book.OWN_HALF: TOO_SOON,
    book.NOT_BY_COLOUR: TOO_SOON,
    book.NEEDS_GREEN: TOO_SOON,
}


class BillonGuide(Guide):
    rules: Billon

    def set_out(self) -> list[Placing]:
        return [Placing(PUCK, "puck", (self.rules.layout.centre_mm,)), Placing(DIE, "die")]

    def lessons(self, state: BillonState, calls: Sequence[Call]) -> Iterator[Message]:
        yield from (BEHIND_RULE[call.rule] for call in calls if call.rule in BEHIND_RULE)
        match state.period, state.awaiting:
            case "play", "start":
                yield AIM
            case "play", "roll":
                if any(call.call == "goal" for call in calls):
                    yield from (GOAL,) if self.rules.settings.first_to else (GOAL, LEAD_OF_TWO)
                yield ROLL
            case "play", "flick":
                yield FLICK
                if self.rules.may_shoot(state):
                    yield SHOOT
                elif state.colour == GOAL_COLOUR and state.flicks_left > 1:
                    yield GREEN
            case "shootout", _:
                yield SHOOTOUT
            case "golden_goal", _:
                yield GOLDEN_GOAL
