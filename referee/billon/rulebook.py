"""Billon's rules and instructions in words. docs/billon.md gives them in full."""

from referee.messages import Message

HOLE_IN = Message("hole_in", "In a hole of the rolled colour: roll again.")
FLICK_SPENT = Message("flick_spent", "Not in a new hole yet: flick again.")
NO_FLICKS_LEFT = Message("no_flicks_left", "No flicks are left.")
SAME_HOLE = Message("same_hole", "The puck may not go back to the hole it came from.")
WRONG_COLOUR = Message("wrong_colour", "That hole is not the rolled colour.")
TOUCHLINE = Message("touchline", "The puck crossed the touchline.")
GOAL_LINE = Message("goal_line", "The puck crossed the goal line: restart from the six-metre mark.")
GOAL = Message("goal", "In the green hole from the opposing half.")
OWN_HALF = Message("own_half", "A goal has to be flicked from the opposing half.")
OWN_GOAL = Message("own_goal", "The puck is in its own side's goal.")
NOT_BY_COLOUR = Message("not_by_colour", "No shot yet: the puck was in its own half at the roll.")
NEEDS_GREEN = Message("needs_green", "A goal needs a green roll.")
LEAD_OF_TWO = Message("lead_of_two", "A lead of two goals wins.")
TWO_ALL = Message("two_all", "At 2-2 the match goes to a shoot-out.")
PENALTY_SCORED = Message("penalty_scored", "The penalty is in the green hole.")
PENALTY_MISSED = Message("penalty_missed", "The penalty did not stop in the green hole.")
STILL_LEVEL = Message("still_level", "Level after five shots each: golden goal.")
GOLDEN_GOAL = Message("golden_goal", "The golden goal wins.")

NOT_ON_DIE = Message("not_on_die", "That colour is not on the die.")
ROLL_FIRST = Message("roll_first", "Roll first, and put the puck back.")
OFF_PITCH = Message("rest_off_pitch", "That place is not on the pitch.")

START = Message("billon_start", "Put the puck on the centre spot. The oldest player starts.")
ROLL = Message("roll", "Roll the die.")
OTHER_HAND = Message("other_hand", "Golden goal: shoot from the penalty spot with your other hand.")
PENALTIES = (
    Message("thumb", "Shoot from the penalty spot with your thumb."),
    Message("index", "Shoot from the penalty spot with your index finger."),
    Message("middle", "Shoot from the penalty spot with your middle finger."),
    Message("ring", "Shoot from the penalty spot with your ring finger."),
    Message("little", "Shoot from the penalty spot with your little finger."),
)
FLICK_AT_GOAL = Message("flick", "Flick the puck into the green goal.")
CROSS_THEN_SHOOT = Message("cross", "Flick the puck over the halfway line. Then you may shoot.")
NO_TARGET = Message("no_target", "No hole or goal counts now. Flick the puck to a safe place.")

_COLOURS = (
    Message("red", "red"),
    Message("blue", "blue"),
    Message("yellow", "yellow"),
    Message("green", "green"),
    Message("black", "black"),
    Message("white", "white"),
    Message("orange", "orange"),
    Message("purple", "purple"),
    Message("pink", "pink"),
    Message("brown", "brown"),
    Message("grey", "grey"),
)


def colour_name(colour: str) -> Message | str:
    """A common colour can be translated; any other stays as the board spells it."""
    return next((name for name in _COLOURS if name.code == colour), colour)


def flick_to(colour: str, or_shoot: bool) -> Message:
    values = {"colour": colour_name(colour)}
    if or_shoot:
        return Message("flick", "Shoot at the goal, or flick into a hole: %(colour)s.", values)
    return Message("flick", "Flick the puck into a hole: %(colour)s.", values)
