"""What a frame costs, beside two common ways to watch a table. See docs/measuring.md.

python -m tests.benchmarks.speed --help
"""

import json
import resource
import time
from collections import defaultdict, deque
from concurrent.futures import ProcessPoolExecutor
from math import inf
from multiprocessing import get_context
from pathlib import Path

import click
import cv2
import numpy as np

from device.cameras.film import Film
from device.watching.recorder.notes import read_notes
from referee.board import load_board
from referee.inputs import InputError
from referee.match import Match
from tests.touchline.simulator.scoring import EARLY_S, LATE_S, Scorer
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import GAMES
from touchline.simulator.habits import HABITS
from vision.observer import Observer
from vision.reports import Frame

MEAN_SHARE = 1 / 6 if cv2.__version__.startswith("4.") else 1 / 4
PEAK_MB = 250
GROWTH_MB = 10
"""The targets: the mean as a share of ArUco's, which is quicker in OpenCV 5; peak memory, and its rise."""
COLUMNS = ("Footage", "Frames", "Touchline", "ArUco", "HSV tracker", "Share of ArUco", "Delay", "Peak memory")

FILM_SUFFIXES = {".mp4", ".mkv", ".mov", ".avi", ".webm", ".h264"}

ARUCO = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))


def hsv_tracker(pixels):
    """The usual first attempt: blur, threshold a colour, and take the largest contour."""
    hsv = cv2.cvtColor(cv2.GaussianBlur(pixels, (11, 11), 0), cv2.COLOR_BGR2HSV)
    mask = cv2.inRange(hsv, (29, 86, 6), (64, 255, 255))
    mask = cv2.dilate(cv2.erode(mask, None, iterations=2), None, iterations=2)
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.minEnclosingCircle(max(outlines, key=cv2.contourArea)) if outlines else None


class Timed:
    """An Observer whose frames are timed, in CPU time of all threads, along with the baselines."""

    def __init__(self, observer, baseline_every):
        self._observer, self._baseline_every = observer, baseline_every
        self.close, self.looks_at = observer.close, observer.looks_at
        self.ms = defaultdict(list)

    def observe(self, frame, match):
        report = self._time("touchline", self._observer.observe, frame, match)
        if len(self.ms["touchline"]) % self._baseline_every == 0:
            self._time("aruco", ARUCO.detectMarkers, frame.pixels)
            self._time("hsv", hsv_tracker, frame.pixels)
        return report

    def _time(self, name, work, *given):
        started_s = time.process_time()
        result = work(*given)
        self.ms[name].append(1000 * (time.process_time() - started_s))
        return result


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def referee(path, board, observer, seconds=inf, from_t=0):
    """With the taps of the film's notes. Gives each action's time and kind, and the last frame's time."""
    notes = read_notes(path)
    match, taps, called = Match.on(board, notes.rules_on(board)), deque(notes.taps), []
    with Film(path) as film:
        for frame in notes.retime(film):
            while taps and taps[0].t <= frame.t:
                match = match.play(taps.popleft().action).match
            actions = observer.observe(Frame(frame.pixels, from_t + frame.t), match).actions
            match = match.after(actions)
            called += [(frame.t, action["do"]) for action in actions]
            if frame.t >= seconds:
                break
    return called, from_t + frame.t


def delays_s(path, called):
    """Against the true rulings, if they lie beside the film. Implied plays have none."""
    truth = path.with_suffix(".jsonl")
    plays = map(json.loads, truth.read_text().splitlines()) if truth.exists() else ()
    for play in plays:
        if "within_s" not in play and play["action"]["do"] not in ("start", "time"):
            lags = [t - play["t"] for t, verb in called if verb == play["action"]["do"]]
            yield from [max(lag, 0) for lag in lags if -EARLY_S <= lag <= LATE_S][:1]


def time_film(path, board_name, seconds, baseline_every):
    board = load_board(board_name)
    timed = Timed(Observer(board), baseline_every)
    called, _ = referee(path, board, timed, seconds or inf)
    return f"{path.parent.name}/{path.stem}", dict(timed.ms), list(delays_s(path, called)), peak_mb()


def time_simulated(game, habits, seconds, baseline_every):
    """Gives no peak memory, since the simulator's own would count."""
    scorer = Scorer(game, Conditions(habits=habits))
    scorer.game.observer = timed = Timed(scorer.game.observer, baseline_every)
    card = scorer.play_match(until_t=seconds or 60)
    return f"simulated {game}", dict(timed.ms), card.delays_s, None


def peaks_over(path, board_name, matches):
    """Peak memory after each showing of the film to one Observer."""
    board, peaks, t = load_board(board_name), [], 0
    with Observer(board) as observer:
        for _ in range(matches):
            _, t = referee(path, board, observer, from_t=t + 1)
            peaks.append(peak_mb())
    return peaks


def films_at(path):
    films = (
        sorted(film for film in path.iterdir() if film.suffix in FILM_SUFFIXES) if path.is_dir() else [path]
    )
    if not films:
        raise click.UsageError(f"{path} holds no film.")
    return films


def alone(work, *given):
    """In a fresh process, so that its memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(plainly, work, *given).result()


def plainly(work, *given):
    try:
        return work(*given)
    except InputError as error:
        raise click.ClickException(str(error)) from None


def show_row(name, ms, delays, memory_mb):
    """Prints a row, and says whether it meets the targets."""
    mean, slow = (
        {k: measure(v) for k, v in ms.items()} for measure in (np.mean, lambda v: np.percentile(v, 99))
    )
    share = mean["touchline"] / mean["aruco"]
    costs = [f"{mean[k]:.1f} / {slow[k]:.1f} ms" for k in ("touchline", "aruco", "hsv")]
    delay = "{:.2f} / {:.2f} s".format(*np.percentile(delays, (50, 95))) if delays else "-"
    show(
        (
            name,
            len(ms["touchline"]),
            *costs,
            f"{share:.1%}",
            delay,
            f"{memory_mb:.0f} MB" if memory_mb else "-",
        )
    )
    return all_met(
        name,
        {
            f"a mean of at most {MEAN_SHARE:.1%} of ArUco's": share <= MEAN_SHARE,
            "a 99th percentile under ArUco's mean": slow["touchline"] < mean["aruco"],
            f"less than {PEAK_MB} MB": not memory_mb or memory_mb < PEAK_MB,
        },
    )


def all_met(name, targets):
    for target, met in targets.items():
        if not met:
            click.echo(f"{name} misses the target of {target}.", err=True)
    return all(targets.values())


def show(cells):
    click.echo(f"| {' | '.join(map(str, cells))} |")


@click.command(context_settings={"show_default": True})
@click.argument("films", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--board", "board_name", help="The films' board.  [default: board.toml beside each film]")
@click.option("--seconds", type=float, help="Only this much of each.  [default: a whole film; 60 simulated]")
@click.option(
    "--habit", "habits", multiple=True, type=click.Choice(list(HABITS)), help="For simulated footage."
)
@click.option(
    "--baseline-every", default=10, type=click.IntRange(1), help="Run the baselines on every Nth frame."
)
@click.option("--matches", default=0, help="Instead, follow memory over this many showings of each film.")
def main(films, board_name, seconds, habits, baseline_every, matches):
    """Time the referee on FILMS, folders of them, or simulated footage. Exits 1 if a target is missed."""
    films = [film for path in films for film in films_at(path)]
    boards = {path: board_name or path.parent / "board.toml" for path in films}
    if matches and not films:
        raise click.UsageError("--matches needs a film, since the simulator's own memory would count.")
    met = []
    if matches:
        for path, board in boards.items():
            peaks = alone(peaks_over, path, board, matches)
            click.echo(f"{path.name}: peak MB after each match: {', '.join(f'{mb:.0f}' for mb in peaks)}")
            limit_mb = min(PEAK_MB, peaks[0] + GROWTH_MB)
            met.append(all_met(path.name, {f"less than {limit_mb:.0f} MB": peaks[-1] < limit_mb}))
    else:
        click.echo(f"OpenCV {cv2.__version__}. CPU a frame: mean / 99th percentile. Delay: median / 95th.\n")
        show(COLUMNS)
        show(["---"] * len(COLUMNS))
        jobs = [(time_film, *pair) for pair in boards.items()] or [(time_simulated, g, habits) for g in GAMES]
        met = [show_row(*alone(*job, seconds, baseline_every)) for job in jobs]
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
