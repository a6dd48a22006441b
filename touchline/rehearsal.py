"""Times the referee on simulated frames, for a box whose camera does not see a board yet."""

import time
from dataclasses import replace

from device.doctor.finding import Finding
from device.doctor.sight import check_cost
from referee.board import load_board
from referee.match import Match
from referee.messages import Message
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import GAMES, tabletop
from vision.observer import Observer

COST = Message("simulated_cost", "Time for each simulated frame")
STILL_S = 0.5


def check_simulated_cost() -> Finding:
    """An arm reaches over a still board at 1280x720. Drawing it and finding the board do not count."""
    board = load_board(next(iter(GAMES)))
    match = Match.on(board).play({"do": "start", "team": "home"}).match
    table = tabletop(board, Conditions(size_px=(1280, 720), fps=30), match)
    table.cover(table.ball_place(), STILL_S)
    costs_s = []
    with Observer(board) as observer:
        for frame in table.frames():
            found, began_s = observer.view is not None, time.thread_time()
            observer.observe(frame, match)
            if found:
                costs_s.append(time.thread_time() - began_s)
    return replace(check_cost(costs_s), check=COST)
