"""Simulated play as a film, and what the referee makes of it without a phone in between."""

from referee.board import load_board
from referee.match import Match
from tests.touchline.simulator.scoring import calls, named
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import players, tabletop
from vision.observer import Observer

START = {"do": "start", "team": "home"}


def kicked_off(game):
    return Match.on(load_board(game)).after([START])


def scripted(game, play_s, conditions=None, lead_in_s=1.0):
    """A simulated table on which calm players play for about `play_s`, or to the final whistle."""
    table = tabletop(load_board(game), conditions or Conditions(), kicked_off(game))
    table.wait(lead_in_s)
    playing = players(table)
    while table.t < lead_in_s + play_s and not table.match.over:
        playing.play_next()
    table.wait(1)
    return table


def refereed_directly(game, frames):
    match = kicked_off(game)
    with Observer(load_board(game)) as observer:
        for frame in frames:
            match = match.after(observer.observe(frame, match).actions)
    return match


def ruling_of(ruling):
    """A play with its calls, but without places, which vary by a millimetre or so."""
    return sorted(named(ruling.action).items()), sorted(calls(ruling), key=str)


def rulings(match):
    """Those after the kick-off."""
    found = []
    while match.depth > 1:
        (action,) = match.actions_since(match.depth - 1)
        match = match.previous
        found.append(ruling_of(match.play(action)))
    return found[::-1]
