"""How often the referee is right, on seeded simulated matches. See docs/accuracy.md.

python -m tests.benchmarks.accuracy --help
"""

import time
from collections import Counter, deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product
from math import ceil

import click
import cv2
import numpy as np

from referee.board import load_board
from referee.inputs import InputError
from referee.match import Match
from tests.touchline.simulator.scoring import Scorecard, Scorer
from tests.touchline.simulator.watched import write_sheet
from touchline import options
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import GAMES

PLAY_OUTCOMES = ("right", "asked", "missed", "wrong", "misplaced")
COLUMNS = (
    "Board",
    "Play",
    "Plays",
    "Right",
    "Asked",
    "Missed",
    "Wrong",
    "Invented",
    "False goals and fouls",
    "Questions between plays",
    "False hints",
    "Delay, median / 95%",
    "Matches with no tap",
)


@dataclass(frozen=True)
class Row:
    board: str
    style: str
    rule_settings: dict
    margin_mm: float | None

    def scorer(self, seed, film_around_t=None):
        rough = self.style == "rough"
        scorer = Scorer(self.board, Conditions.random(seed), rough, self.rule_settings, film_around_t)
        if self.margin_mm is not None:
            scorer.players.margin_mm = self.margin_mm
        return scorer


def plays_in(counts):
    return sum(counts[outcome] for outcome in PLAY_OUTCOMES)


def play(row, seed):
    cv2.setNumThreads(1)
    started_s = time.process_time()
    card = row.scorer(seed).play_match()
    card.counts["cpu_s"] = time.process_time() - started_s
    return card


def measure(row, seed, matches, plays, pool, processes, quiet):
    """Whole matches on rising seeds, until there are enough. Any number of processes gives the same."""
    total, running = Scorecard(), deque()
    while total.counts["matches"] < matches or plays_in(total.counts) < plays:
        done = total.counts["matches"]
        wanted = matches - done
        if done and plays:
            wanted = max(wanted, ceil(plays * done / max(plays_in(total.counts), 1)) - done)
        while len(running) < min(wanted, 2 * processes):
            running.append(pool.submit(play, row, seed + done + len(running)))
        card = running.popleft().result()
        total.counts.update(card.counts)
        total.delays_s += card.delays_s
        for note in () if quiet else card.notes:
            where = f"--board {row.board} --play {row.style} --seed {seed + done} --sheet {note.t:.2f}"
            click.echo(f"{note.outcome}: {note.detail}  [{where}]", err=True)
    for job in running:
        job.cancel()
    return total


def print_line(cells):
    click.echo(f"| {' | '.join(map(str, cells))} |")


def cells(row, card):
    counts, plays = card.counts, plays_in(card.counts)
    median_s, late_s = np.percentile(card.delays_s or [np.nan], (50, 95))
    shares = (counts["right"], counts["asked"], counts["missed"], counts["wrong"] + counts["misplaced"])
    return (
        load_board(row.board).name,
        row.style,
        plays,
        *(f"{n} ({n / plays:.2%})" if n else 0 for n in shares),
        *(
            counts[name]
            for name in ("invented", "false goals and fouls", "asked between plays", "false hint")
        ),
        f"{median_s:.2f} / {late_s:.2f} s",
        f"{counts['untapped']} of {counts['matches']}",
    )


def write_failure(row, seed, t, path):
    scorer = row.scorer(seed, film_around_t=t)
    scorer.play_match(until_t=t + 0.5)
    write_sheet(scorer.film, path)
    click.echo(f"{Conditions.random(seed)}\nWrote {path}")


@click.command(context_settings={"show_default": True})
@click.option(
    "--board", "--game", "boards", multiple=True, default=list(GAMES), help="A game or a board file."
)
@click.option(
    "--play", "styles", multiple=True, default=["calm", "rough"], type=click.Choice(["calm", "rough"])
)
@click.option("--seed", default=0, help="The first match's seed.")
@click.option("--matches", default=1, type=click.IntRange(1), help="At least this many for each row.")
@click.option("--plays", default=0, help="At least this many for each row.")
@click.option("--processes", default=1, type=click.IntRange(1), help="Matches played at once.")
@click.option("--margin-mm", type=float, help="How far Billon's flicks stop from every rim and line.")
@options.rule_settings
@click.option("--quiet", is_flag=True, help="Do not list each call that was not right.")
@click.option(
    "--sheet", "sheet_t", type=float, help="Instead, picture the seconds before this time of a match."
)
@click.option("--out", default="sheet.png", help="Where --sheet writes.")
def main(boards, styles, seed, matches, plays, processes, margin_mm, rule_settings, quiet, sheet_t, out):
    """Referee simulated matches through pixels, and score the calls against the truth."""
    rows = [Row(board, style, rule_settings, margin_mm) for board, style in product(boards, styles)]
    try:
        for board in boards:
            Match.on(load_board(board), rule_settings)
    except InputError as error:
        raise click.ClickException(str(error)) from None
    if sheet_t is not None:
        write_failure(rows[0], seed, sheet_t, out)
        return
    print_line(COLUMNS)
    print_line(["---"] * len(COLUMNS))
    total = Counter()
    with ProcessPoolExecutor(processes) as pool:
        for row in rows:
            card = measure(row, seed, matches, plays, pool, processes, quiet)
            print_line(cells(row, card))
            total.update(card.counts)
    click.echo(
        f"\n{plays_in(total)} plays and {total['frames']} frames in {total['cpu_s']:.0f} s of CPU. "
        f"{total['unscored']} more plays fell between an error and its correction, and are not scored."
    )


if __name__ == "__main__":
    main()
