from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.inputs import InputError
from referee.tournament.fixtures import Fixture, Result
from referee.tournament.planning import CHANGEOVER_S, CLOSING_S, propose, refit, team_count
from referee.tournament.standings import league_table
from referee.tournament.teams import make_teams
from referee.tournament.tournament import Tournament


def pupils(count):
    return [f"Pupil {number}" for number in range(count)]


def tournament(teams, kind, size=1):
    return Tournament.of(make_teams(pupils(teams * size), size), kind)


def result(home, away, shootout=(0, 0)):
    return Result(score={"home": home, "away": away}, shootout={"home": shootout[0], "away": shootout[1]})


def play_out(cup, results, pick=min):
    """Plays what is left, the `pick` of each pair winning."""
    while batch := list(cup.next_fixtures(cup.fixtures(results), ())):
        assert max(Counter(team for each in batch for team in each.teams).values()) == 1
        results |= {
            each.key: result(2, 0) if pick(each.teams) == each.home else result(0, 2) for each in batch
        }
    return cup.fixtures(results)


@given(st.integers(2, 64), st.integers(1, 3))
def test_everyone_is_in_exactly_one_team_and_teams_are_even(count, size):
    teams = make_teams(pupils(count), size)
    sizes = [len(team.pupils) for team in teams]
    assert [pupil for team in teams for pupil in team.pupils] == pupils(count)
    assert min(sizes) >= 1 and max(sizes) <= min(3, min(sizes) + 1)
    assert len({team.name for team in teams}) == len(teams) >= 2


def test_the_odd_pupil_joins_a_pair_and_no_team_is_called_after_a_pupil():
    assert [len(team.pupils) for team in make_teams(pupils(7), 2)] == [3, 2, 2]
    assert [team.name for team in make_teams(["Léa", "Léa", "Noé"], 1)] == ["Lions", "Pandas", "Foxes"]
    cup = tournament(2, "round_robin").with_late_team(["Léa"], []).with_team(0, "Zoé", ["Zoé"])
    assert [cup.public_name(number) for number in range(3)] == ["#1", "Pandas", "Foxes"]
    assert cup.with_team(0, "Zoé", []).public_name(0) == "#1"


@pytest.mark.parametrize(("count", "cause"), [(1, "at least two"), (65, "Choose larger teams")])
def test_too_few_or_too_many_teams(count, cause):
    with pytest.raises(InputError, match=cause):
        make_teams(pupils(count), 1)


@given(st.integers(2, 20), st.integers(0, 3))
def test_a_round_robin_pairs_everyone_once_late_teams_too(founders, late):
    cup = tournament(founders, "round_robin")
    before = cup.fixtures({})
    assert max(each.round for each in before) == founders - 1 + founders % 2
    at_home = Counter(each.home for each in before)
    assert all(abs(2 * at_home[team] - (founders - 1)) <= 1 for team in range(founders))
    begun = [each for each in before if each.round == 1]
    for number in range(late):
        cup = cup.with_late_team([f"Late {number}"], begun)
        assert min(each.round for each in cup.fixtures({}) if founders + number in each.teams) == 2
    fixtures = play_out(cup, {})
    assert {each.key for each in begun} <= {each.key for each in fixtures}
    assert sorted(tuple(sorted(each.teams)) for each in fixtures) == list(
        combinations(range(founders + late), 2)
    )
    assert max(Counter((each.round, team) for each in fixtures for team in each.teams).values()) == 1
    assert cup.champions(fixtures) == [0]


@given(st.integers(2, 64))
def test_a_knock_out_has_one_match_fewer_than_teams_and_byes_only_at_first(teams):
    cup = tournament(teams, "knock_out")
    assert cup.champions(cup.fixtures({})) == []
    fixtures = play_out(cup, {}, pick=max)
    assert sum(each.result is not None for each in fixtures) == teams - 1
    assert all(each.round == 1 and len(each.teams) == 1 for each in fixtures if each.bye)
    assert cup.champions(fixtures) == [teams - 1]


def test_knock_out_places_go_by_the_round_reached():
    cup = tournament(6, "knock_out")
    assert [line.place for line in cup.standings(play_out(cup, {}))] == [1, 2, 3, 3, 5, 5]


def test_a_level_knock_out_match_sends_nobody_on_until_a_shoot_out():
    cup = tournament(2, "knock_out")
    assert not cup.finished(cup.fixtures({"1.0.1": result(1, 1)}))
    assert cup.champions(cup.fixtures({"1.0.1": result(1, 1, (2, 3))})) == [1]


def test_a_corrected_winner_reopens_the_later_rounds():
    cup, results = tournament(4, "knock_out"), {}
    assert cup.champions(play_out(cup, results)) == [0]
    final = cup.fixtures(results | {"1.0.3": result(0, 1)})[-1]
    assert (final.teams, final.result) == ((3, 1), None)
    assert cup.champions(cup.fixtures(results | {"1.0.3": result(5, 1)})) == [0]


def test_a_late_team_takes_a_bye_or_is_told_that_there_is_none():
    cup = tournament(3, "knock_out")
    begun = [each for each in cup.fixtures({}) if each.playable]
    cup = cup.with_late_team(["Late"], begun)
    assert [each.teams for each in cup.fixtures({})] == [(0, 3), (1, 2), ()]
    with pytest.raises(InputError, match="Add the pupil to a team"):
        cup.with_late_team(["Later"], begun)
    assert len(cup.with_late_team(["Later"], []).fixtures({})) == 7


def test_a_late_pupil_joins_the_smallest_team():
    cup = Tournament.of(make_teams(pupils(5), 2), "round_robin").with_late_pupil(" Noé ")
    assert cup.teams[1].pupils == ("Pupil 3", "Pupil 4", "Noé")
    with pytest.raises(InputError, match="Every team is full"):
        tournament(2, "round_robin", size=6).with_late_pupil("Ana")


def test_teams_keep_distinct_names_and_an_empty_team_is_not_sent_to_play():
    cup = tournament(3, "round_robin")
    with pytest.raises(InputError, match="already has that name"):
        cup.with_team(0, "Pandas", ["Ana"])
    cup = cup.with_team(0, "Gone home", [])
    assert [each.teams for each in play_out(cup, {}) if each.result] == [(1, 2)]
    assert cup.champions(play_out(cup, {})) == [1]


def places(teams, *matches):
    fixtures = [Fixture(1, home, away, result(*score)) for home, away, *score in matches]
    return [(line.place, line.team) for line in league_table(teams, fixtures)]


def test_tie_breaks_in_order():
    assert places(4, (0, 2, 1, 0), (1, 3, 2, 0))[:2] == [(1, 1), (2, 0)], "goal difference"
    assert places(4, (0, 2, 1, 0), (1, 3, 2, 1))[:2] == [(1, 1), (2, 0)], "goals scored"
    assert places(4, (1, 0, 1, 0), (0, 2, 1, 0), (3, 1, 1, 0))[1:3] == [(2, 1), (3, 0)], "their own match"
    assert places(3, (0, 1, 1, 0), (1, 2, 1, 0), (2, 0, 1, 0)) == [(1, 0), (1, 1), (1, 2)], "shared"


def test_a_shoot_out_wins_the_points_but_adds_no_goals():
    winner, loser = league_table(2, [Fixture(1, 0, 1, result(2, 2, (3, 4)))])
    assert (winner.team, winner.points, winner.scored, winner.difference) == (1, 3, 2, 0)
    assert (loser.points, loser.lost) == (0, 1)


def test_the_time_needed_is_bounded_by_the_tables_and_by_the_rounds():
    cup = tournament(8, "round_robin")
    assert [cup.matches_in_a_row(cup.fixtures({}), tables) for tables in (1, 3, 30)] == [28, 10, 7]


def test_ending_early_crowns_the_leader():
    cup = tournament(4, "round_robin").model_copy(update={"ended": True})
    first = cup.fixtures({})[0]
    fixtures = cup.fixtures({first.key: result(0, 2)})
    assert cup.champions(fixtures) == [first.away]
    assert not list(cup.next_fixtures(fixtures, ()))


def test_ending_early_ranks_by_points_a_match():
    assert places(4, (0, 2, 1, 0), (1, 3, 5, 0), (1, 2, 0, 0))[:2] == [(1, 0), (2, 1)]
    newcomer = places(5, (4, 3, 1, 0), (0, 1, 1, 0), (0, 2, 1, 0), (0, 3, 0, 0))
    assert newcomer[0] == (1, 0), "one win in one match does not beat a whole lesson's play"


@given(st.integers(3, 20), st.integers(1, 19))
def test_a_knock_out_ended_early_crowns_only_unbeaten_winners(teams, matches):
    cup, results = tournament(teams, "knock_out"), {}
    for _ in range(min(matches, teams - 1)):
        results[next(cup.next_fixtures(cup.fixtures(results), ())).key] = result(0, 1)
    cup = cup.model_copy(update={"ended": True})
    fixtures = cup.fixtures(results)
    lines = {line.team: line for line in cup.standings(fixtures)}
    assert cup.champions(fixtures)
    assert all(lines[team].won and not lines[team].lost for team in cup.champions(fixtures))


def test_a_team_that_leaves_a_knock_out_lets_its_opponent_through():
    cup = tournament(4, "knock_out").with_team(0, "Gone", [])
    assert cup.champions(play_out(cup, {})) == [1]


def swiss_rounds(cup, tables):
    results = {}
    while not cup.finished(cup.fixtures(results)):
        cup = cup.with_next_round(cup.fixtures(results), tables)
        play_out(cup, results)
    return cup, cup.fixtures(results)


@pytest.mark.parametrize("teams", [6, 13, 14, 32])
def test_swiss_rounds_find_the_best_team_without_a_rematch(teams):
    cup, fixtures = swiss_rounds(tournament(teams, "swiss"), 64)
    assert max(Counter(frozenset(each.teams) for each in fixtures).values()) == 1
    assert cup.champions(fixtures) == [0]


@given(st.integers(2, 60), st.integers(1, 15), st.integers(20, 90))
def test_the_plan_ends_on_time_and_everyone_plays_about_equally(pupils, tables, minutes):
    teams = team_count(pupils, tables)
    plan = propose(teams, tables, 60 * minutes)
    assert plan.takes_s <= 60 * minutes and pupils <= 6 * teams
    cup, fixtures = swiss_rounds(tournament(teams, plan.kind).with_rounds_to_pair(plan.rounds), tables)
    fixtures = fixtures if plan.kind == "swiss" else play_out(cup, {})
    rounds = [sorted(each.round for each in fixtures if team in each.teams) for team in range(teams)]
    assert {len(each) for each in rounds} <= {plan.matches_each, plan.matches_each + 1}
    if pupils <= 24 * tables:
        assert all(b - a <= 2 for each in rounds for a, b in pairwise([0, *each, plan.rounds + 1]))


@given(st.integers(0, 3000), st.integers(1, 15), st.integers(2, 10))
def test_a_late_lesson_is_refitted_to_the_time_left(left_s, rounds, minutes):
    fitted, match_s = refit(left_s, rounds, 60 * minutes)
    assert fitted == 0 or fitted * (match_s + CHANGEOVER_S) + CLOSING_S <= left_s
    assert fitted <= rounds and 120 <= match_s <= 60 * minutes
    if rounds * (60 * minutes + CHANGEOVER_S) + CLOSING_S <= left_s:
        assert (fitted, match_s) == (rounds, 60 * minutes)
