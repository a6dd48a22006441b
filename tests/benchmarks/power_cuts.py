"""Kills running matches at random moments, and checks that every announced call comes back.

python -m tests.benchmarks.power_cuts [CUTS]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.table import Table


def play_for_ever(path):
    """Plays as fast as the disk allows, so that most kills land inside a write."""
    table = Table(Journal(path))

    def announce(update):
        for play in update.plays:
            print(json.dumps([update.snapshot.match_id, play.number, play.ruling.as_json()]), flush=True)

    table.subscribe(announce)
    while True:
        match = table.snapshot.match
        if match.over:
            table.new_match(MatchSetup(board=random.choice(["billon", "striker"])))
        else:
            table.tap(random.choice([*match.rules.choices(match.state) * 3, {"do": "undo"}]))


def cut_power(folder, cuts, seed):
    """Gives the number of announced rulings, all of which were found again."""
    path, dice, checked = folder / "journal.sqlite", random.Random(seed), 0
    command = [sys.executable, "-m", "tests.benchmarks.power_cuts", "--play", str(path)]
    for _ in range(cuts):
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as box:
            heard = box.stdout.readline()
            time.sleep(dice.uniform(0, 0.1))
            box.kill()
            announced = [json.loads(line) for line in (heard + box.stdout.read()).split(b"\n")[:-1]]
        assert announced
        with Journal(path) as journal:
            latest, back = journal.match(journal.latest_id()), Table(journal).snapshot
            assert journal.warning is None
            assert back.match_id == latest.id
            assert latest.state in (None, back.match.public_state())
            assert back.paused == (back.match.depth > 0 and not back.match.over)
            kept = {match_id: journal.entries(match_id) for match_id in {line[0] for line in announced}}
        assert all(kept[match_id][number - 1].ruling == ruling for match_id, number, ruling in announced)
        checked += len(announced)
    return checked


if __name__ == "__main__":
    if sys.argv[1:2] == ["--play"]:
        play_for_ever(Path(sys.argv[2]))
    cuts = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{cuts} kills: all {cut_power(Path(scratch), cuts, seed=0)} announced rulings came back")
