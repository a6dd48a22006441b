from tests.device.classroom.ordeal import survive


def test_30_tables_play_a_round_robin_while_broker_hub_and_tables_are_killed(tmp_path):
    assert survive(tmp_path, teams=16) == 120
