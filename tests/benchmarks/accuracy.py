"""How often the referee is right, on seeded simulated matches. See docs/measuring.md.

python -m tests.benchmarks.accuracy --help
"""

import shlex
import time
from collections import defaultdict, deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import count, product
from math import inf

import click
import cv2
import numpy as np

from referee.board import load_board
from referee.inputs import InputError
from referee.match import Match
from tests.touchline.simulator.scoring import LATE_S, Scorecard, Scorer
from tests.touchline.simulator.watched import write_sheet
from touchline import options
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import GAMES, habits_on
from touchline.simulator.habits import HABITS, checked, mixture

HELD_OUT_FROM = 1_000_000
"""Tune on the seeds below this, and publish figures only from those above."""
SLOWDOWN, SLOW_BOX_FPS = 7, 40
"""Our guess at a Pi 4 beside a desktop core, and its camera's rate."""
COLUMNS = (
    "Board",
    "Habits",
    "Plays",
    "Right or asked",
    "Right",
    "Asked",
    "Missed",
    "Wrong",
    "Invented",
    "False goals and fouls",
    "Unasked for 3 s",
    "Questions between plays",
    "False hints",
    "Delay, median / 95%",
    "Matches with no tap",
)


@dataclass(frozen=True)
class Trial:
    """All that decides a match, but for its seed."""

    board: str
    habits: str
    calm: bool
    good_room: bool
    slow_box: bool
    rule_settings: dict

    def conditions(self, seed):
        board = load_board(self.board)
        if self.habits == "mixed":
            habits = mixture(seed) & habits_on(board)
        else:
            habits = checked(set(self.habits.split("+")) - {"none"})
        if impossible := habits - habits_on(board):
            raise ValueError(
                f"{board.name} cannot show {', '.join(sorted(impossible))}; choose another --board"
            )
        room = Conditions(seed=seed, habits=habits) if self.good_room else Conditions.random(seed, habits)
        return replace(room, fps=SLOW_BOX_FPS) if self.slow_box else room

    def scorer(self, seed, film_around_t=None):
        slowdown = SLOWDOWN if self.slow_box else 0
        return Scorer(
            self.board, self.conditions(seed), not self.calm, self.rule_settings, film_around_t, slowdown
        )

    def options(self, seed):
        """Those that play this match again."""
        habits = "+".join(sorted(self.conditions(seed).habits)) or "none"
        flags = {"--calm": self.calm, "--good-room": self.good_room, "--slow-box": self.slow_box}
        words = ["--board", self.board, "--habit", habits, "--seed", str(seed), *filter(flags.get, flags)]
        return shlex.join(words + [f"--set={name}={value}" for name, value in self.rule_settings.items()])


@dataclass(frozen=True)
class Limits:
    plays: int
    plays_a_match: float
    cpu_s: float


def play(trial, seed, plays, cpu_s):
    cv2.setNumThreads(1)
    started_s = time.process_time()
    card = trial.scorer(seed).play_match(plays=plays, cpu_s=cpu_s)
    card.counts["cpu_s"] = time.process_time() - started_s
    return card


def matches(trial, first_seed, limits, pool, jobs):
    """Each match's seed and scorecard, until there are enough plays or the CPU time is spent."""
    total, running, seeds = Scorecard(), deque(), count(first_seed)
    plays_a_match = min(limits.plays_a_match, limits.plays)
    while total.plays < limits.plays and (left_s := limits.cpu_s - total.counts["cpu_s"]) > 0:
        while len(running) < jobs:
            seed = next(seeds)
            running.append((seed, pool.submit(play, trial, seed, plays_a_match, left_s / jobs)))
        seed, job = running.popleft()
        total.add(card := job.result())
        yield seed, card


def print_line(cells):
    click.echo(f"| {' | '.join(map(str, cells))} |")


def print_row(trial, habits, card):
    counts, plays = card.counts, max(card.plays, 1)
    median_s, late_s = np.percentile(card.delays_s or [np.nan], (50, 95))
    shares = (counts["right"], counts["asked"], counts["missed"], counts["wrong"] + counts["misplaced"])
    others = ("invented", "false goals and fouls", "unasked", "asked between plays", "false hint")
    print_line(
        (
            load_board(trial.board).name,
            habits,
            card.plays,
            f"{(counts['right'] + counts['asked']) / plays:.2%}",
            *(f"{n} ({n / plays:.1%})" if n else 0 for n in shares),
            *(counts[name] for name in others),
            f"{median_s:.2f} / {late_s:.2f} s",
            f"{counts['untapped']} of {counts['matches']}",
        )
    )


def measure(trial, played, quiet):
    """Prints the trial's row and, for a mixture, one for the matches that had each habit."""
    total, by_habit = Scorecard(), defaultdict(Scorecard)
    for seed, card in played:
        total.add(card)
        for habit in trial.conditions(seed).habits if trial.habits == "mixed" else ():
            by_habit[habit].add(card)
        for note in () if quiet else card.notes:
            click.echo(
                f"{note.outcome}: {note.detail}  [{trial.options(seed)} --sheet {note.t:.2f}]", err=True
            )
    print_row(trial, trial.habits, total)
    for habit in filter(by_habit.get, HABITS):
        print_row(trial, f"with {habit}", by_habit[habit])
    return total


def print_summary(total, first_seed):
    counts, plays = total.counts, max(total.plays, 1)
    seeds = "held-out" if first_seed >= HELD_OUT_FROM else "tuning"
    click.echo(f"""
{total.plays} plays, on {seeds} seeds from {first_seed}.
{counts["unscored"]} more fell between an error and its correction, and are not scored.
{counts["slow"]} right calls took over {LATE_S} s.
{counts["unasked but hinted"]} of the disagreements without a question had a hint.
{counts["frames"]} frames were seen, and {counts["frames lost"]} lost to a busy box.
CPU: {counts["cpu_s"]:.0f} s, or {counts["cpu_s"] / plays:.2f} s a play, \
of which vision took {counts["vision_cpu_s"] / plays:.2f} s.""")
    if total.flick_delays_s:
        click.echo(f"95% of right flicks came within {np.percentile(total.flick_delays_s, 95):.2f} s.")


def picture_a_fault(trial, seed, t, path):
    scorer = trial.scorer(seed, film_around_t=t)
    card = scorer.play_match(until_t=t + 0.5)
    if not scorer.film:
        raise click.ClickException(f"The match has no frame near {t} s.")
    write_sheet(scorer.film, path)
    for note in card.notes:
        click.echo(f"{note.t:.2f} {note.outcome}: {note.detail}")
    click.echo(f"{scorer.table.stage.conditions}\nWrote {path}")


def each_habit(board, habits):
    """`each` stands for every habit alone that the board can show."""
    possible = [habit for habit in HABITS if habit in habits_on(load_board(board))]
    return possible if habits == "each" else [habits]


@click.command(context_settings={"show_default": True}, epilog=f"Habits: {', '.join(HABITS)}.")
@click.option("--board", "boards", multiple=True, default=list(GAMES), help="A game or a board file.")
@click.option(
    "--habit",
    "habits",
    multiple=True,
    default=["mixed"],
    help="A row for each: a habit, several joined by +, 'none', 'each' alone, or 'mixed' by the seed.",
)
@click.option("--calm", is_flag=True, help="No mishaps, such as knocks, cheats and erasers.")
@click.option("--good-room", is_flag=True, help="A well set-up table in daylight, in place of a random room.")
@click.option(
    "--slow-box",
    is_flag=True,
    help=f"Charge each frame {SLOWDOWN} times its CPU time, at {SLOW_BOX_FPS} fps.",
)
@click.option("--seed", default=0, help="The first match's seed.")
@click.option("--held-out", is_flag=True, help=f"Add {HELD_OUT_FROM} to the seed. Never tune on these.")
@click.option("--plays", default=50, type=click.IntRange(1), help="At least this many for each row.")
@click.option("--plays-a-match", type=click.IntRange(1), help="Cut matches short, to see more rooms.")
@click.option("--cpu-s", type=click.FloatRange(0, min_open=True), help="Stop a row after this much CPU time.")
@click.option("--jobs", default=1, type=click.IntRange(1), help="Matches played at once.")
@options.rule_settings
@click.option("--quiet", is_flag=True, help="Do not list each call that was not right.")
@click.option(
    "--sheet", "sheet_t", type=float, help="Instead, picture the seconds before this time of a match."
)
@click.option("--out", default="sheet.png", help="Where --sheet writes.")
def main(boards, habits, calm, good_room, slow_box, seed, held_out, rule_settings, jobs, **given):
    """Referee simulated matches through pixels, and score the calls against the truth."""
    seed += HELD_OUT_FROM * held_out
    try:
        trials = [
            Trial(board, habit, calm, good_room, slow_box, rule_settings)
            for board, named in product(boards, habits)
            for habit in each_habit(board, named)
        ]
        for trial in trials:
            Match.on(load_board(trial.board), rule_settings)
            trial.conditions(seed)
    except (InputError, ValueError) as error:
        raise click.ClickException(str(error)) from None
    if given["sheet_t"] is not None:
        picture_a_fault(trials[0], seed, given["sheet_t"], given["out"])
        return
    limits = Limits(given["plays"], given["plays_a_match"] or inf, given["cpu_s"] or inf)
    print_line(COLUMNS)
    print_line(["---"] * len(COLUMNS))
    total = Scorecard()
    with ProcessPoolExecutor(jobs) as pool:
        for trial in trials:
            total.add(measure(trial, matches(trial, seed, limits, pool, jobs), given["quiet"]))
    print_summary(total, seed)


if __name__ == "__main__":
    main()
