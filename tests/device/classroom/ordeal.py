"""A round robin on 30 tables while the broker, the hub and some tables are killed, all real processes.

The suite plays it with few teams. `python -m tests.device.classroom.ordeal 60` keeps every table busy.
"""

import json
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from itertools import combinations
from pathlib import Path

from tests.device.classroom.processes import HubProcess, start_tables
from tests.device.classroom.room import mosquitto
from tests.device.gpio.bench import until

GROUPS = [range(1, 25), range(25, 28), range(28, 31)]
"""The tables of each process. The two small ones are the ones to be killed."""
PACE_S = 0.02
PATIENCE_S = 180


def journalled(folder):
    """(table, home, away, state) of every match in the tables' journals."""
    matches = []
    for path in folder.glob("Table */journal.sqlite"):
        with closing(sqlite3.connect(path, timeout=30)) as db:
            for setup, state in db.execute("SELECT setup, state FROM matches WHERE state IS NOT NULL"):
                teams = json.loads(setup)["teams"]
                matches.append(
                    (
                        path.parent.name,
                        teams["home"]["players"][0],
                        teams["away"]["players"][0],
                        json.loads(state),
                    )
                )
    return matches


def standings_of(matches):
    """Worked out here, apart from the referee's own arithmetic."""
    tally = Counter()
    for _, home, away, state in matches:
        for team, side, rival in ((home, "home", "away"), (away, "away", "home")):
            tally[team, "Played"] += 1
            tally[team, "Goals for"] += state["score"][side]
            tally[team, "Goals against"] += state["score"][rival]
            tally[team, "Points"] += {side: 3, "draw": 1, rival: 0}[state["winner"]]
    return tally


class Ordeal(ExitStack):
    def __init__(self, folder, teams):
        super().__init__()
        self.folder, self.teams, self.matches = folder, teams, teams * (teams - 1) // 2
        self.mosquitto = self.enter_context(mosquitto(folder))
        self.hub = self.enter_context(HubProcess(folder / "hub", self.mosquitto.broker))
        self.tables = {}
        self.callback(lambda: [kill(process) for process in self.tables.values()])

    def switch_on(self, group):
        self.tables[group] = start_tables(self.mosquitto.broker, group, PACE_S, self.folder)

    def teach_until(self, share):
        """The teacher sends matches, and resumes any table that a restart has left paused."""
        played, progress_at = -1, time.monotonic()
        while played < share * self.matches:
            self.hub.post("/tournament/send")
            for table in self.hub.tables():
                if table["status"] == "paused":
                    self.hub.post("/api/command", json.dumps({"do": "start", "table": table["name"]}))
            now_played = sum(int(row["Played"]) for row in self.hub.standings()) // 2
            played, progress_at = now_played, progress_at if now_played == played else time.monotonic()
            assert time.monotonic() - progress_at < PATIENCE_S, self.hub.tables()
            time.sleep(0.3)

    def kill_in_play(self, kill_it):
        """Strikes while matches are under way, and sees them played to the end regardless."""

        def in_play():
            self.hub.post("/tournament/send")
            return any(table["status"] == "playing" for table in self.hub.tables())

        until(in_play, PATIENCE_S)
        kill_it()
        until(lambda: all(state["winner"] for *_, state in journalled(self.folder)), PATIENCE_S)

    def kill_tables(self, group):
        names = {f"Table {number}" for number in group}

        def statuses():
            return {table["status"] for table in self.hub.tables() if table["name"] in names}

        until(lambda: self.hub.post("/tournament/send") and "playing" in statuses(), PATIENCE_S)
        kill(self.tables[group])
        until(lambda: statuses() == {"offline"}, PATIENCE_S)
        self.switch_on(group)

    def run(self):
        for group in GROUPS:
            self.switch_on(group)
        self.hub.start()
        until(lambda: sum(table["online"] for table in self.hub.tables()) == 30, PATIENCE_S)
        names = [f"Pupil {number}" for number in range(self.teams)]
        assert self.hub.post("/rules", game="billon", scoring="every_play") == 200
        assert (
            self.hub.post(
                "/tournament/class", names="\n".join(names), size=1, kind="round_robin", checked=True
            )
            == 200
        )

        self.teach_until(0.05)
        self.kill_in_play(self.mosquitto.kill)
        self.mosquitto.start()
        self.teach_until(0.15)
        self.kill_in_play(self.hub.kill)
        self.hub.start()
        self.teach_until(0.25)
        self.kill_tables(GROUPS[1])
        self.teach_until(0.7)
        self.mosquitto.kill()  # Everything at once, with results still in the journals.
        self.hub.kill()
        kill(self.tables[GROUPS[2]])
        self.switch_on(GROUPS[2])
        self.hub.start()
        self.mosquitto.start()
        self.teach_until(1)
        return names


def kill(process):
    process.kill()
    process.wait()


def survive(folder, teams):
    with Ordeal(folder, teams) as ordeal:
        names = ordeal.run()
        matches, standings = journalled(folder), ordeal.hub.standings()
    pairings = Counter(frozenset((home, away)) for _, home, away, _ in matches)
    assert pairings == Counter(map(frozenset, combinations(names, 2))), "each fixture was played once"
    assert len({table for table, *_ in matches}) == 30
    columns = ("Played", "Goals for", "Goals against", "Points")
    shown = {(row["Pupils"], column): int(row[column]) for row in standings for column in columns}
    assert shown == dict(standings_of(matches))
    return len(matches)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{survive(Path(scratch), int(sys.argv[1]))} matches, and the standings equal the journals.")
