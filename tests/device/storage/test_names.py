import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.storage.match_setup import MatchSetup
from device.storage.names import NameEraser, name_key, sides_by_name


@pytest.mark.parametrize(
    ("name", "label", "left"),
    [
        ("Mia", "ＭＩＡ's lions", "…'s lions"),
        ("Mia", "Dad&mia", "Dad&…"),
        ("Mia", "Miami", "Miami"),
        ("Mia", "Mia B", "Mia B"),
        ("Jean", "Jean-Paul", "Jean-Paul"),
        ("はな", "パパとはなのルール", "パパと…のルール"),
        ("はな", "はなこ", "はなこ"),
        ("a.*", "abc", "abc"),
    ],
)
def test_a_name_goes_where_it_is_a_word_and_other_people_keep_theirs(name, label, left):
    assert NameEraser(name, spared={"mia b"}).from_label(label) == left


@given(st.lists(st.text(max_size=40), min_size=4, max_size=4))
def test_an_erased_name_stands_on_no_side(names):
    home, away = {"name": names[0], "players": names[1:2]}, {"name": names[2], "players": names[3:]}
    setup = MatchSetup(teams={"home": home, "away": away})
    for name in filter(name_key, names):
        erased = NameEraser(name).from_setup(setup)
        assert name_key(name) not in sides_by_name(erased) or not name_key(name).strip(". ")
        assert MatchSetup.model_validate_json(erased.model_dump_json()) == erased
