"""Positions on the kit's board, filmed cheaply."""

from functools import cache

from referee.board import load_board
from tests.touchline.simulator.watched import Watched
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.pieces import Placement


def cards(home, away, **more):
    return {"do": "cards", "home": home, "away": away, **more}


def ball(square):
    return {"do": "ball", "to": square}


def time(space):
    return {"do": "time", "to": space}


def shoot(aim, *keepers, **more):
    return {"do": "shoot", "aim": aim, "keepers": list(keepers), **more}


TO_DRIBBLE = [time(1), cards("dribble", "pass")]
"""Home is to dribble from its centre, c2."""
AT_LONG_SHOT = [*TO_DRIBBLE, ball("d2")]
AT_SUPER_POINT = [*TO_DRIBBLE, ball("d1")]
AT_SHOT = [time(1), cards("super_dribble", "pass"), ball("e1")]
AT_SHOOTOUT = [cards("pass", "pass"), cards("pass", "pass")]
"""With one turn a half."""


@cache
def taught_board():
    """The kit's board as it would be taught: no places for the star, the Super Shot or the score."""
    board = load_board("striker")
    bare = dict.fromkeys(("toss_mm", "bonus_mm", "super_shot_slot_mm", "score_track_mm"))
    return board.model_copy(update={"layout": board.layout.model_copy(update=bare)})


@cache
def board_with_slots_side_by_side():
    board = load_board("striker")
    slots = board.layout.card_slots_mm.having("away", (89, 167))
    return board.model_copy(update={"layout": board.layout.model_copy(update={"card_slots_mm": slots})})


def lay(table, face, side, at_mm, angle_deg=0):
    card = table.stage.sprite(f"card:{face}", int(side == "away"))
    return table.bring(Placement(card, at_mm, angle_deg), side)[0]


def lay_both(table, home, away):
    """Each is a face, a place and an angle."""
    laid = []
    table.at_once(
        (
            lambda: laid.append(lay(table, home[0], "home", *home[1:])),
            lambda: laid.append(lay(table, away[0], "away", *away[1:])),
        ),
        0.15,
    )
    return laid


def watched(before=(), board="striker", habits=(), brightness=1, **options):
    conditions = Conditions(fps=15, size_px=(854, 480), habits=frozenset(habits), brightness=brightness)
    game = Watched(board, conditions, before, **options)
    return game, game.table
