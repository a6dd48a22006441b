"""Fitting a tournament into the time that there is: before it begins, and again before each round."""

from dataclasses import dataclass
from math import ceil

from referee.tournament.teams import LARGEST_DRAWN_TEAM, LARGEST_TEAM, MOST_TEAMS
from referee.tournament.tournament import DrawKind

# The allowances are estimates for children of six to ten, and have not been timed in a school.
OPENING_S = 120
"""To find one's team and table."""
CHANGEOVER_S = 60
"""Between two rounds: to cheer, change tables and kick off."""
CLOSING_S = 60
"""Kept free at the end, for the champions."""
SHOOTOUT_S = 60
"""Added to each round of a knock-out."""
SHORTEST_MATCH_S, USUAL_MATCH_S, LONGEST_MATCH_S = 120, 240, 600
STEP_S = 30
FEWEST_FOR_PAIRS = 8
LARGEST_WITHOUT_RESTS = 4
"""Rather than make teams larger than this, half of them rest in each round."""


@dataclass(frozen=True)
class Plan:
    teams: int
    kind: DrawKind
    rounds: int
    """How many times the tables are filled."""
    match_s: int
    matches_each: int
    """The fewest that a team plays."""
    takes_s: int


def team_count(pupils: int, tables: int) -> int:
    """Pairs if there are tables for them, and an even number, so that nobody rests."""
    teams = min(pupils if pupils < FEWEST_FOR_PAIRS else pupils // 2, 2 * tables)
    teams = max(2, teams - teams % 2)
    if pupils > LARGEST_WITHOUT_RESTS * teams:
        teams = min(4 * tables, ceil(pupils / LARGEST_DRAWN_TEAM))
    return min(MOST_TEAMS, max(teams, ceil(pupils / LARGEST_TEAM)))


def propose(teams: int, tables: int, lesson_s: float, kind: DrawKind | None = None) -> Plan:
    """Without a `kind`: everyone plays everyone if that fits, and otherwise Swiss rounds."""
    play_s, at_once = lesson_s - OPENING_S - CLOSING_S, max(1, min(tables, teams // 2))
    if kind == "knock_out":
        ties = [min(1 << n, teams - (1 << n)) for n in range((teams - 1).bit_length())]
        rounds, each, gap_s = sum(ceil(count / at_once) for count in ties), 1, CHANGEOVER_S + SHOOTOUT_S
    else:
        rounds, each, gap_s = ceil(teams * (teams - 1) / 2 / at_once), teams - 1, CHANGEOVER_S
        fits = at_once == teams // 2 and rounds * (USUAL_MATCH_S - 2 * STEP_S + gap_s) <= play_s
        kind = kind or ("round_robin" if fits and teams > 2 else "swiss")
    if kind == "swiss":
        rounds = max(1, int(play_s // (USUAL_MATCH_S + gap_s)))
        turn = ceil(teams / (2 * at_once))
        rounds = max(rounds, min(2 * turn, int(play_s // (SHORTEST_MATCH_S + gap_s))))
        each = rounds * 2 * at_once // teams
    match_s = max(SHORTEST_MATCH_S, min(LONGEST_MATCH_S, _in_steps(play_s / rounds - gap_s)))
    return Plan(teams, kind, rounds, match_s, each, OPENING_S + rounds * (match_s + gap_s) + CLOSING_S)


def refit(left_s: float, rounds: int, match_s: int) -> tuple[int, int]:
    """The rounds that can still be played, and their length.

    Matches are shortened if that saves every round. Otherwise rounds are cut instead.
    """
    play_s, shortest_s = left_s - CLOSING_S, min(match_s, SHORTEST_MATCH_S)
    if (most := max(0, int(play_s // (shortest_s + CHANGEOVER_S)))) < rounds:
        rounds = min(most, ceil(play_s / (match_s + CHANGEOVER_S))) if most else 0
    return rounds, max(shortest_s, min(match_s, _in_steps(play_s / max(1, rounds) - CHANGEOVER_S)))


def _in_steps(seconds: float) -> int:
    return int(seconds // STEP_S) * STEP_S
