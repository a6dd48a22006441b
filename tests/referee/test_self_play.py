from statistics import mean

from tests.benchmarks.billon_self_play import follower_wins


def test_following_the_die_pays_far_more_with_cross_by_colour():
    assert mean(follower_wins(100)) > 0.9
    assert mean(follower_wins(100, {"cross_by_colour": False})) < 0.65
