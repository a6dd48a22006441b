"""Runs a simulator's script through the real Observer and a Match."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from referee.board import Board, load_board
from referee.match import Match
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop
from vision.observer import Observer
from vision.reports import Question


@dataclass
class Refereed:
    """What the referee made of a stretch of film. A question's first answer is among the rulings."""

    rulings: list = field(default_factory=list)
    times: list = field(default_factory=list)
    questions: list = field(default_factory=list)
    hints: list = field(default_factory=list)
    troubles: list = field(default_factory=list)
    hint: object = None
    trouble: object = None
    in_order: bool = False

    @property
    def actions(self):
        return [ruling.action for ruling in self.rulings]

    @property
    def calls(self):
        return [call.call for ruling in self.rulings for call in ruling.calls]

    def note(self, report):
        for log, now, before in (
            (self.hints, report.hint, self.hint),
            (self.troubles, report.trouble, self.trouble),
        ):
            if now and now != before:
                log.append(now)
        self.hint, self.trouble, self.in_order = report.hint, report.trouble, report.in_order


class Watched:
    def __init__(self, board, conditions=None, before=(), settings=None, start="home"):
        self.board = board if isinstance(board, Board) else load_board(board)
        opening = [{"do": "start", "team": start}] if start else []
        self.match = Match.on(self.board, settings).after([*opening, *before])
        self.table = tabletop(self.board, conditions or Conditions(), self.match)
        self.observer = Observer(self.board)
        self.table.wait(1)
        self._plays_passed = 0
        self._film = []

    def tap(self, action):
        """Someone taps it in, so it is also the truth. Run what is scripted first."""
        self.match = self.match.play(action).match
        self.table.match = self.table.match.play(action).match

    def run(self, settle_s=1):
        self.table.wait(settle_s)
        seen, self._film = Refereed(), []
        for frame in self.table.frames(looked_at=self.observer.looks_at):
            if not self._film or frame.t - self._film[-1][0] > 0.09:
                self._film.append((frame.t, thumbnail(frame.pixels)))
            report = self.observe(frame)
            seen.note(report)
            for event in report.events:
                seen.questions += [event] if isinstance(event, Question) else []
                for action in event.guess:
                    seen.rulings.append(self.match.play(action))
                    seen.times.append(frame.t)
                    self.match = seen.rulings[-1].match
        return seen

    def observe(self, frame):
        """First taps in the plays that this board gives the camera no way to see."""
        for play in self.table.plays[self._plays_passed :]:
            if play.t > frame.t:
                break
            self._plays_passed += 1
            if play.tapped:
                self.match = self.match.play(play.ruling.action).match
        return self.observer.observe(frame, self.match)

    def sheet(self, path):
        write_sheet(self._film, path)


def thumbnail(pixels):
    return cv2.resize(
        pixels, (384, 384 * pixels.shape[0] // pixels.shape[1]), interpolation=cv2.INTER_NEAREST
    )


def write_sheet(film, path, columns=5, rows=6):
    """A contact sheet of evenly spaced (time, picture) pairs."""
    cells = []
    for n in np.linspace(0, len(film) - 1, columns * rows).round().astype(int):
        t, picture = film[n]
        cells.append(cv2.putText(picture.copy(), f"{t:.2f}", (4, 16), 0, 0.55, (255, 0, 255), 2))
    cv2.imwrite(
        str(path), np.vstack([np.hstack(cells[n : n + columns]) for n in range(0, len(cells), columns)])
    )
