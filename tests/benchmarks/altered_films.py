"""How often the referee is right on films with known rulings, as other cameras would show them.

python -m tests.benchmarks.altered_films --help
"""

import json
from collections import Counter, deque
from concurrent.futures import ProcessPoolExecutor
from itertools import count, cycle
from math import dist
from pathlib import Path

import click
import cv2

from device.cameras.film import Film
from device.watching.recorder.notes import read_notes
from referee.board import load_board
from referee.match import Match
from tests.benchmarks.alterations import ALTERATIONS, Alterer, mixture, retimed
from tests.benchmarks.speed import films_at
from tests.touchline.simulator.scoring import EARLY_S, GRAVE, LATE_S, WITHIN_MM, named
from touchline import options
from vision.observer import Observer
from vision.reports import Frame, Question

NO_PLAYS = {"start", "time", "correct", "play_on"}


def watch(path, names, seed, rule_settings):
    """The time of each question, and each ruling with its time. A question goes to its best guess."""
    board, notes = load_board(path.parent / "board.toml"), read_notes(path)
    match, taps = Match.on(board, notes.rules_on(board) | rule_settings), deque(notes.taps)
    questions, rulings, alterer, shown = [], [], None, (None, None)
    with Film(path) as film, Observer(board) as observer:
        for frame in retimed(iter(notes.retime(film)), names):
            alterer = alterer or Alterer(names, seed, frame.pixels.shape[1::-1])
            while taps and taps[0].t <= frame.t:
                match = match.play(taps.popleft().action).match
            if observer.looks_at(frame.t) and frame.pixels is not shown[0]:
                shown = frame.pixels, alterer.altered(frame).pixels
            for event in observer.observe(Frame(shown[1], frame.t), match).events:
                questions += [(frame.t, event.ask.code)] if isinstance(event, Question) else []
                for action in event.guess:
                    match = (ruling := match.play(action)).match
                    rulings += [] if action["do"] in NO_PLAYS else [(frame.t, ruling)]
    return questions, rulings


def is_the_play(truth, t, ruling):
    action, true_action = ruling.action, truth["action"]
    return (
        -EARLY_S <= t - truth["t"] <= truth.get("within_s", LATE_S)
        and named(true_action).items() <= named(action).items()
        and {call["call"] for call in truth["calls"]} <= {call.call for call in ruling.calls}
        and all(
            key in action and dist(action[key], true_action[key]) <= within_mm
            for key, within_mm in (("rest_mm", WITHIN_MM), ("out_mm", 3 * WITHIN_MM))
            if key in true_action
        )
    )


def score(path, names, seed, rule_settings):
    """Counts, and a line for each fault."""
    cv2.setNumThreads(1)
    truths = [json.loads(line) for line in path.with_suffix(".jsonl").read_text().splitlines()]
    truths = [truth for truth in truths if truth["action"]["do"] not in NO_PLAYS]
    questions, spare = watch(path, names, seed, rule_settings)
    faults = [(t, "asked", code) for t, code in questions]
    for truth in truths:
        if called := next((one for one in spare if is_the_play(truth, *one)), None):
            spare.remove(called)
        else:
            faults.append((truth["t"], "missed", truth["action"]))
    for t, ruling in spare:
        true_calls = {
            call["call"] for one in truths if abs(one["t"] - t) < 3 * LATE_S for call in one["calls"]
        }
        is_grave = {call.call for call in ruling.calls} & GRAVE - true_calls
        faults.append((t, "false goal or foul" if is_grave else "wrong", ruling.action))
    counts = Counter(kind for _, kind, _ in faults) + Counter(plays=len(truths))
    return counts, [f"{t:.2f} {kind}: {what}" for t, kind, what in sorted(faults, key=lambda fault: fault[0])]


@click.command(context_settings={"show_default": True}, epilog=f"Alterations: {', '.join(ALTERATIONS)}.")
@click.argument("films", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--alter", "chosen", multiple=True, type=click.Choice(list(ALTERATIONS)), help="Not a mixture.")
@click.option("--seed", default=0, help="The first showing's seed.")
@click.option("--rounds", default=1, type=click.IntRange(1), help="Showings of each film.")
@click.option("--jobs", default=1, type=click.IntRange(1), help="Films watched at once.")
@options.rule_settings
def main(films, chosen, seed, rounds, jobs, rule_settings):
    """Referee FILMS, or folders of them, each with its board.toml, notes and true rulings beside it."""
    films = [film for path in films for film in films_at(path)] * rounds
    showings = [(film, frozenset(chosen) or mixture(n), n) for film, n in zip(films, count(seed))]
    total = Counter()
    with ProcessPoolExecutor(jobs) as pool:
        results = pool.map(score, *zip(*showings, strict=True), cycle([rule_settings]))
        for (film, names, n), (counts, faults) in zip(showings, results, strict=True):
            total += counts
            click.echo(f"{film.parent.name}/{film.name} --seed {n}: {'+'.join(sorted(names))}", err=True)
            for fault in faults:
                click.echo(f"    {fault}", err=True)
    click.echo(
        f"{total['plays'] - total['missed']} of {total['plays']} plays right, {total['asked']} questions, "
        f"{total['wrong']} wrong calls, {total['false goal or foul']} false goals or fouls."
    )


if __name__ == "__main__":
    main()
