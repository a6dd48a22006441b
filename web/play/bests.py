"""Personal bests in drills. They are read from the journal, so they follow an undo and go with a match."""

from device.storage.journal import Journal
from referee.inputs import Json, fold

DrillKey = tuple[str, str]
"""The board's id, and the drill's name."""


def personal_bests(journal: Journal, player: str, leaving_out: str | None = None) -> dict[DrillKey, Json]:
    """The `drill` part of the last state of each best run. Those who give no name share their bests."""
    bests: dict[DrillKey, Json] = {}
    for match_id in journal.ids_mentioning('"drill"'):
        record = journal.match(match_id) if match_id != leaving_out else None
        drill = record.state.get("drill") if record and record.state else None
        if record and drill and drill["finished"] and fold(record.setup.teams.home.name) == fold(player):
            key = record.setup.board, drill["name"]
            better = min if drill["fewer_is_better"] else max
            runs: list[Json] = [bests.get(key) or drill, drill]
            bests[key] = better(runs, key=lambda run: run["result"])
    return bests
