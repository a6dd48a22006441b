"""Fits the weights of `vision.games.billon.clues` to simulated flicks, pushes and carries.

python -m tests.benchmarks.clue_weights --help
"""

from concurrent.futures import ProcessPoolExecutor
from itertools import product
from math import dist, log
from unittest.mock import patch

import click
import numpy as np

from tests.benchmarks.accuracy import Trial
from vision.games.billon import weighing
from vision.games.billon.clues import WEIGHTS, Clues, clues_of
from vision.games.billon.explanations import CLEAR_LEAD, SURE_LEAD

CHEATS, CHEATING = ("carry", "push", "shove"), 0.12
"""The chance of each before a flick: far more than players make, so as to see enough."""
HANDS_SHARE = 0.08
"""The share of moves that the weights take to be a hand's, at a table where a flick is due."""
PLAYS_A_MATCH = 20
SAME_PLACE_MM = 6
FOLDS = 5


def moves_of(board, seed):
    """The clues of each move that needed them, with whether a hand made it; and how many flicks were made."""
    scorer = Trial(board, "mixed", False, False, False, {}).scorer(seed)
    table, happens, last = scorer.table, scorer.players.happens, {}
    scorer.players.happens = lambda what, rate, *draw: happens(
        what, CHEATING if what in CHEATS else rate, *draw
    )

    def noted(facts, *others):
        clues = clues_of(facts, *others)
        last[facts.start.t] = facts.start, facts.rest, clues
        return clues

    with patch.object(weighing, "clues_of", noted):
        scorer.play_match(plays=PLAYS_A_MATCH)
    flicks = [play for play in (*table.plays, *table.refusals) if play.ruling.action["do"] == "flick"]
    moves = []
    for start, rest, clues in last.values():
        made = [play.ruling.action for play in flicks if start.t < play.t < rest.t + 0.5]
        ends_mm = [action.get("rest_mm") for action in made]
        is_one_flick = len(made) == 1 and ends_mm[0] and dist(ends_mm[0], rest.at_mm) < SAME_PLACE_MM
        is_the_puck = dist(table.ball.at(rest.t).at_mm, rest.at_mm) < SAME_PLACE_MM
        if is_the_puck and (is_one_flick or not made):
            moves.append((seed, not made, *clues))
    cheats = sum(what in CHEATS for _, what in scorer.players.mishaps)
    return moves, len(flicks), 2 * cheats  # Each is put back by hand too.


def fitted(clues, by_hand):
    """Logistic regression by Newton's method, held back a little."""
    weights, stiffness = np.zeros(clues.shape[1]), np.diag(clues.var(0) / 2 + 1e-3)
    for _ in range(12):
        chances = 1 / (1 + np.exp(-clues @ weights))
        bends = (clues.T * chances * (1 - chances)) @ clues + stiffness
        weights += np.linalg.solve(bends, clues.T @ (by_hand - chances) - stiffness @ weights)
    return weights


def report(name, odds, by_hand):
    for lead in (CLEAR_LEAD, SURE_LEAD):
        asked, passed = np.sum(~by_hand & (odds > -lead)), np.sum(by_hand & (odds < -lead))
        click.echo(
            f"{name}, for a lead of {lead}: {asked} flicks fall short, and {passed} moves of a hand pass."
        )


@click.command(context_settings={"show_default": True})
@click.option("--board", "boards", multiple=True, default=["billon"], help="A game or a board file.")
@click.option("--seed", default=0, help="The first match's seed.")
@click.option("--matches", default=100, type=click.IntRange(FOLDS), help="On each board.")
@click.option("--jobs", default=1, type=click.IntRange(1), help="Matches played at once.")
def main(boards, seed, matches, jobs):
    """Print new weights, and how they and the present ones do. Give a wooden board too: hands hide on it."""
    with ProcessPoolExecutor(jobs) as pool:
        played = pool.map(moves_of, *zip(*product(boards, range(seed, seed + matches)), strict=True))
        each, flicks, handlings = zip(*played, strict=True)
    rows = np.array([move for moves in each for move in moves], float)
    folds, by_hand, clues = rows[:, 0] % FOLDS, rows[:, 1] > 0, rows[:, 2:]
    to_real_play = log(HANDS_SHARE / (1 - HANDS_SHARE)) - log(sum(handlings) / sum(flicks))
    odds = np.zeros(len(rows))
    for fold in range(FOLDS):
        odds[folds == fold] = clues[folds == fold] @ fitted(clues[folds != fold], by_hand[folds != fold])
    click.echo(f"{sum(flicks)} flicks and about {sum(handlings)} moves of a hand; {len(rows)} needed clues.")
    report("The present weights", clues @ WEIGHTS, by_hand)
    report("New ones, on matches left out of the fit", odds + to_real_play, by_hand)
    weights = fitted(clues, by_hand)
    weights[Clues._fields.index("usual")] += to_real_play
    click.echo(Clues(*weights.round(2).tolist()))


if __name__ == "__main__":
    main()
