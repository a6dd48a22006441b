"""Billon for children: its rules, the camera's needs, and how to make the pieces."""

from referee.billon.layout import Hole
from referee.geometry import Point
from referee.messages import Message
from web.kit import players, stadium, symbols
from web.kit.billon.board import TITLE, draw_face, draw_hole
from web.kit.billon.pieces import draw_net, draw_puck
from web.kit.design import RuleSheet, Step
from web.kit.palette import (
    GRASS,
    GREEN,
    INK,
    ORANGE,
    PITCH_LINE,
    RED,
    SKINS,
    TEAL,
    TEAM,
    TEAM_LINE,
    WHITE,
    tint,
)
from web.kit.pen import Pen

FRAME = (-15, -15, 15, 15)


def _grass(pen: Pen) -> None:
    pen.box(FRAME, pen.ink.wash(GRASS), GRASS, radius=3)


def _puck(pen: Pen, at: Point, scale: float = 0.3) -> None:
    with pen.at(at, scale):
        draw_puck(pen, ORANGE)


def _hole(pen: Pen, at: Point, colour: str, scale: float = 0.36) -> None:
    with pen.at(at, scale):
        draw_hole(pen, Hole(colour=colour, at_mm=(0, 0), diameter_mm=42))


def _die(pen: Pen, at: Point, colour: str, side: float = 9) -> None:
    with pen.at(at, turn=-12):
        draw_face(pen, (0, 0), side, colour)


def _kick_off(pen: Pen) -> None:
    _grass(pen)
    pen.line([(0, -14.7), (0, 14.7)], PITCH_LINE, 0.6)
    pen.disc((0, 0), 8, edge=PITCH_LINE, width=0.6)
    _puck(pen, (0, 0), 0.4)
    symbols.arrow(pen, (-12, -11), (-2, -11), TEAM_LINE["home"], 1.5)
    symbols.arrow(pen, (12, 11), (2, 11), TEAM_LINE["away"], 1.5)
    stadium.badge(pen, (-11.5, -5), 2.6, "home")
    stadium.badge(pen, (12, 5), 2.6, "away")


def _roll(pen: Pen) -> None:
    _die(pen, (-5, -5), "red", 13)
    symbols.pip_die(pen, (7, 7.5), 4.6, 1)


def _flick(pen: Pen) -> None:
    _grass(pen)
    _hole(pen, (6.5, -6.5), "red")
    with pen.dashed(0.8, 1.6):
        pen.line([(-8, 8), (5, 8), (6.5, -1)], INK, 0.6)
    _puck(pen, (-8, 8))
    for number, at in enumerate(((0, 11.5), (9.5, 5)), 1):
        pen.text(at, str(number), 4.5)
    symbols.glove(pen, (-8.5, -3), 5.8, INK)
    symbols.glove(pen, (-8.5, -3), 5.2, SKINS[0])


def _in(pen: Pen) -> None:
    _grass(pen)
    _hole(pen, (2, 2), "red", 0.52)
    _puck(pen, (5.5, 5))
    _die(pen, (-9, -9), "red")
    pen.line([(7, -11), (9, -8.5), (13, -13)], GREEN, 1.4)


def _wrong(pen: Pen) -> None:
    _grass(pen)
    _hole(pen, (2, 2), "blue", 0.52)
    _puck(pen, (5.5, 5))
    _die(pen, (-9, -9), "red")
    with pen.at((10.5, -10.5), turn=45):
        symbols.cross(pen, (0, 0), 3.2, RED)


def _out(pen: Pen) -> None:
    pen.box((-15, -3, 15, 15), GRASS)
    pen.line([(-14.7, -3), (14.7, -3)], PITCH_LINE, 0.8)
    with pen.dashed(0.8, 1.6):
        pen.line([(-12, 11), (7, -11)], INK, 0.6)
    pen.disc((8, -11.5), 3.2, WHITE, INK, 0.3)
    symbols.arrow(pen, (11, -6.5), (4.5, -3.8), RED, 1)
    _puck(pen, (0, -3))


def _goal(pen: Pen) -> None:
    _grass(pen)
    pen.line([(-11, -14.7), (-11, 14.7)], PITCH_LINE, 0.6)
    _hole(pen, (6, -5), "green", 0.4)
    symbols.arrow(pen, (-7, 11), (3.5, 0), INK, 0.9)
    _puck(pen, (6, -4.5))


def _win(pen: Pen) -> None:
    players.footballer(pen, (-5, 1), 27, players.CHEER, TEAM["home"], 1)
    pen.text((9.5, 1), "2-0", 6, GREEN)
    pen.text((9.5, 8), "3-1", 6, GREEN)


def _shoot_out(pen: Pen) -> None:
    symbols.glove(pen, (1, 3), 12, tint(ORANGE, 0.5))
    for number, at in enumerate(((-11.5, -1), (-5.5, -9.5), (-0.3, -12), (4.8, -11), (10, -7.5)), 1):
        pen.text(at, str(number), 4.4)


def _golden_goal(pen: Pen) -> None:
    symbols.star(pen, (0, 0), 14, TEAM["away"], points=12, waist=0.76)
    symbols.football(pen, (0, 0), 8)


def _coins(pen: Pen) -> None:
    pen.disc((-6, -6), 7, (196, 200, 208), INK, 0.5)
    pen.text((-6, -6), "10", 6.5)
    pen.disc((7.5, -3), 6.5, tint(RED, 0.6), INK, 0.5)
    for x, y in ((6, -4.5), (9, -4.5), (6, -1.5), (9, -1.5)):
        pen.disc((x, y), 0.8, INK)
    _puck(pen, (-1.5, 7.5), 0.62)


def _hands_off(pen: Pen) -> None:
    symbols.glove(pen, (4, -3), 10, tint(ORANGE, 0.5))
    symbols.arrow(pen, (-10, 2), (-10, -12), TEAL, 1.8)
    _puck(pen, (-6, 10), 0.4)


def _put_back(pen: Pen) -> None:
    _grass(pen)
    with pen.dashed(1, 1.4):
        pen.disc((-7, 7), 4.6, WHITE, INK, 0.5)
    symbols.arrow(pen, (4, -4), (-3.5, 3.5), TEAL, 1.5)
    _puck(pen, (8, -8), 0.42)


def _net(pen: Pen) -> None:
    with pen.at((0, -8.2), 0.31):
        draw_net(pen)
        draw_face(pen, (0, 20), 20, "yellow")


RULES = (
    Step(
        _kick_off,
        Message("kit_kick_off", "Kick-off"),
        Message(
            "kit_billon_kick_off",
            "Blue (the drop) attacks to the right and yellow (the moon) to the left. With more than two "
            "players, make two teams and take turns. The oldest starts, from the centre spot.",
        ),
    ),
    Step(
        _roll,
        Message("kit_roll", "Roll the die"),
        Message(
            "kit_roll_how",
            "Flick towards a hole of that colour and shape. Green, the ring, is the goal. An ordinary die "
            "works too: the board shows the colour of each number.",
        ),
    ),
    Step(
        _flick,
        Message("kit_flick", "Flick"),
        Message(
            "kit_flick_how",
            "Flick the puck with one finger. You have 2 flicks, or 3 for an easier game. "
            "The puck is in a hole when it stops with its middle inside the circle.",
        ),
    ),
    Step(
        _in,
        Message("kit_in", "Right colour: again!"),
        Message(
            "kit_in_how",
            "Roll again and play on from there. If you roll the colour that you are in, "
            "go to the other hole of that colour.",
        ),
    ),
    Step(
        _wrong,
        Message("kit_lost", "Lose the puck"),
        Message(
            "kit_lost_how",
            "Wrong colour, back in the hole that you left, or no flicks left? "
            "The other side rolls, and plays from where the puck lies.",
        ),
    ),
    Step(
        _out,
        Message("kit_out", "Out!"),
        Message(
            "kit_out_how",
            "Over a long side, the other team plays from where the puck crossed the line. "
            "Over a goal line, it plays from the 6 m spot at that end.",
        ),
    ),
    Step(
        _goal,
        Message("kit_goal", "Goal!"),
        Message(
            "kit_goal_how",
            "Shoot from their half. Unless you rolled green, the puck must have been in that half when you "
            "rolled. They restart from the centre. Any other goal does not count: they play from 6 m.",
        ),
    ),
    Step(
        _win,
        Message("kit_win", "Two ahead wins"),
        Message("kit_win_how", "Win the match 2-0 or 3-1. At 2-2, there is a shoot-out."),
    ),
    Step(
        _shoot_out,
        Message("kit_shoot_out", "Shoot-out"),
        Message(
            "kit_fingers",
            "Take turns at one flick from the penalty spot (the little ball), with no die. Each side has "
            "five: thumb first, little finger last. The side that just let in a goal starts.",
        ),
    ),
    Step(
        _golden_goal,
        Message("kit_golden_goal", "Golden goal"),
        Message(
            "kit_golden_goal_how", "Still level? Go on in turn with your other hand. The first goal wins."
        ),
    ),
)
UNDER_THE_CAMERA = (
    Step(
        _coins,
        Message("kit_show_puck", "Show your puck"),
        Message("kit_show_puck_how", "Leave it on the centre spot at kick-off, and the camera learns it."),
    ),
    Step(
        _roll,
        Message("kit_roll_in_view", "Roll where the camera sees"),
        Message("kit_roll_in_view_how", "Anywhere will do. Or press the Roll button and count the beeps."),
    ),
    Step(
        _hands_off,
        Message("kit_hands_off", "Flick, then hands off"),
        Message(
            "kit_hands_off_how", "Wait for the call before you touch the puck. Keep the black squares clear."
        ),
    ),
    Step(
        _put_back,
        Message("kit_put_back", "Carry the puck back"),
        Message(
            "kit_put_back_how", "After a goal or an out, carry the puck to its spot. That is not a flick."
        ),
    ),
)
RULE_SHEET = RuleSheet(
    TITLE,
    Message("kit_billon_tagline", "Flick football for 2 to 6 players, from age 6"),
    RULES,
    UNDER_THE_CAMERA,
)
ASSEMBLY = (
    Step(
        _net,
        Message("kit_die", "Fold the die"),
        Message(
            "kit_die_how",
            "Cut out a cross, fold it into a cube and glue the grey tabs inside. "
            "A ball of paper in it stops it squashing. The second cross is a spare.",
        ),
    ),
    Step(
        _coins,
        Message("kit_puck", "Find a puck"),
        Message(
            "kit_puck_how",
            "Use any coin, button or counter 15 to 30 mm wide that shows up on the pitch, or glue a "
            "printed ball to thick card. Keep small pieces away from children under 3.",
        ),
    ),
)
