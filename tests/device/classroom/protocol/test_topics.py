import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.addresses import Broker, table_name
from device.classroom.protocol import topics
from referee.inputs import InputError


@given(st.text(st.sampled_from("/+#%$ 2F") | st.characters(), max_size=45))
def test_any_name_is_refused_or_is_one_level_that_reads_back(text):
    try:
        name = table_name(text)
    except InputError:
        return
    topic = topics.from_table(name, "state")
    assert topic.count("/") == 3 and not set(topic) & set("+#$ ")
    assert topics.name_and_channel(topic) == (name, "state")


def test_names_stay_readable_in_any_script():
    assert topics.from_table("Table 3", "calls") == "touchline/tables/Table%203/calls"
    assert topics.from_table("まどぎわ-é", "calls") == "touchline/tables/まどぎわ-é/calls"


@pytest.mark.parametrize("level", ["", "%41", "a b", "%00", "%ff", "x" * 41])
def test_a_topic_that_no_table_could_have_made_is_refused(level):
    with pytest.raises(InputError):
        topics.name_and_channel(f"touchline/tables/{level}/state")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Hub.Local ", "hub.local:1883"),
        ("192.168.1.20:1884", "192.168.1.20:1884"),
        ("http://192.168.1.20:8081/add", "192.168.1.20:1883"),
        ("mqtt://hub:1884", "hub:1884"),
        ("[::1]:1884", "[::1]:1884"),
    ],
)
def test_broker_addresses(text, expected):
    assert str(Broker.parse(text)) == expected


@pytest.mark.parametrize("text", ["", ":1883", "hub:port", "hub:0", "hub:70000", "my hub", "a..b", "[::1"])
def test_a_bad_address_shows_a_good_one(text):
    with pytest.raises(InputError, match="must look like"):
        Broker.parse(text)
