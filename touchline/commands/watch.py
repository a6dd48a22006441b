"""`touchline watch`."""

import json
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from device.cameras.film import Film
from device.watching.recorder.notes import read_notes
from referee.board import load_board
from referee.match import Match
from touchline import options
from touchline.printing import ruling_line
from vision.observer import Observer
from vision.reports import Event, Frame, Proposal, Question

CLEAR_LINE = "\r\033[K"


@click.command()
@click.argument("film_path", metavar="FILM", type=options.FILE)
@options.board
@options.rule_settings
@options.as_json
def watch(film_path: Path, board_name: str, rule_settings: dict[str, str], as_json: bool) -> None:
    """Referee a FILM as fast as it can be read. Home starts, and a doubt goes to the best guess."""
    board = load_board(board_name)
    with Film(film_path) as film, Observer(board) as observer:
        notes = read_notes(film_path)
        match = Match.on(board, notes.rules_on(board) | rule_settings)
        taps, trouble = deque(notes.taps), None
        for frame in _with_progress(notes.retime(film), film.frames):
            while taps and taps[0].t <= frame.t:
                match = _rule(Proposal(taps.popleft().action), match, frame.t, as_json)
            report = observer.observe(frame, match)
            if report.trouble and report.trouble != trouble:
                _say(f"{frame.t:7.2f}s  {report.trouble}", aside=True)
            trouble = report.trouble
            for event in report.events:
                match = _rule(event, match, frame.t, as_json)
    for tap in taps:
        match = _rule(Proposal(tap.action), match, tap.t, as_json)


def _with_progress(frames: Iterator[Frame], count: int) -> Iterator[Frame]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(frames, count or None, "Watching", hidden=hidden, file=sys.stderr) as counted:
        yield from counted


def _rule(event: Event, match: Match[Any], t: float, as_json: bool) -> Match[Any]:
    if isinstance(event, Question):
        _say(_question_line(event, t, as_json))
    for action in event.guess if isinstance(event, Question) else [event.action]:
        ruling = match.play(action)
        match = ruling.match
        _say(ruling_line(ruling, as_json, t))
    return match


def _question_line(question: Question, t: float, as_json: bool) -> str:
    labels = [str(answer.label) for answer in question.answers]
    if as_json:
        return json.dumps(
            {"t": round(t, 3), "ask": str(question.ask), "code": question.ask.code, "answers": labels}
        )
    return f"{t:7.2f}s  {question.ask} {' / '.join(labels)} (going on with the first)"


def _say(line: str, aside: bool = False) -> None:
    if sys.stderr.isatty():
        click.echo(CLEAR_LINE, nl=False, err=True)
    click.echo(line, err=aside)
