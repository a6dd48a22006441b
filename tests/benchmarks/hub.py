"""Call-to-hub delay, and the hub's CPU time, from 30 to 300 tables: `python -m tests.benchmarks.hub`.

A real `touchline hub` and a real Mosquitto run on loopback. Each table makes a call every two seconds.
The delay runs from just before the tap, so with the journal's write, to the call's arrival in the
event stream that the teacher's page follows.
"""

import json
import multiprocessing
import os
import random
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import click

from device.classroom.member.link import TableLink
from device.storage.journal import Journal
from device.table.table import Table
from tests.device.classroom.processes import HubProcess
from tests.device.gpio.bench import until
from touchline.mosquitto import Mosquitto

CALL_EVERY_S = 2.0
TABLES_A_PROCESS = 75
"""paho's select() takes no file descriptor over 1023."""
DELAY_TARGET_MS = 250
NOISE = 1.1
"""The CPU time for each table may be this much over that of the smallest room."""


def call_away(broker, names, folder, calls, go, made, done):
    """Each call is a correction to a new score, by which it is known when it arrives."""
    with ExitStack() as stack:
        tables, times = {}, {}
        for name in names:
            journal = stack.enter_context(Journal(folder / f"{name}.sqlite"))
            tables[name] = Table(journal)
            tables[name].roll()
            stack.enter_context(TableLink(tables[name], journal, broker, name))
        dice = random.Random(names[0])
        moments = [((n + dice.random()) * CALL_EVERY_S, name, n + 1) for name in names for n in range(calls)]
        go.wait()
        began = time.monotonic()
        for at_s, name, goals in sorted(moments):
            time.sleep(max(0, began + at_s - time.monotonic()))
            times[name, goals] = time.monotonic()
            assert not tables[name].tap({"do": "correct", "score": {"home": goals, "away": goals}}).refused
        made.put(times)
        done.wait()


def watch(port, events):
    with closing(HTTPConnection("127.0.0.1", port)) as connection, suppress(OSError, HTTPException):
        connection.request("GET", "/api/events")
        for line in connection.getresponse():
            if line.startswith(b'data: {"tables"'):
                events.append((time.monotonic(), line.removeprefix(b"data:")))


def arrivals(events):
    seen, shown = {}, {}
    for at, line in events:
        for table in json.loads(line)["tables"]:
            name, goals = table["name"], table.get("score", {}).get("home", 0)
            seen |= {(name, n + 1): at for n in range(shown.get(name, 0), goals)}
            shown[name] = goals
    return seen


def cpu_s(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(count, calls, folder):
    """The delays in milliseconds, and the hub's CPU seconds until the last call had arrived."""
    names, events, made_at = [f"Table {number}" for number in range(count)], [], {}
    context = multiprocessing.get_context("spawn")
    go, made, done = context.Event(), context.Queue(), context.Event()
    with Mosquitto(folder) as mosquitto, HubProcess(folder / "hub", mosquitto.broker) as hub:
        hub.start()
        groups = [names[first : first + TABLES_A_PROCESS] for first in range(0, count, TABLES_A_PROCESS)]
        jobs = [(mosquitto.broker, group, folder, calls, go, made, done) for group in groups]
        workers = [context.Process(target=call_away, args=job, daemon=True) for job in jobs]
        for worker in workers:
            worker.start()
        until(lambda: sum(table["online"] for table in hub.tables()) == count, 300)
        threading.Thread(target=watch, args=(hub.port, events), daemon=True).start()
        until(lambda: events)
        began_cpu_s = cpu_s(hub.process)
        go.set()
        for _ in workers:
            made_at |= made.get(timeout=300)
        until(lambda: len(arrivals(events[-1:])) == count * calls, 300)
        spent_s = cpu_s(hub.process) - began_cpu_s
        done.set()
        for worker in workers:
            worker.join()
    seen = arrivals(events)
    return [1000 * (seen[call] - at) for call, at in made_at.items()], spent_s


@click.command()
@click.option("--tables", "counts", type=int, multiple=True, default=(30, 100, 300), show_default=True)
@click.option("--calls", type=click.IntRange(1, 99), default=15, show_default=True, help="At each table.")
def main(counts, calls):
    click.echo("tables   calls   median ms   95th ms   hub CPU ms a call")
    late, costs = False, []
    for count in sorted(counts):
        with tempfile.TemporaryDirectory() as folder:
            delays, spent_s = measure(count, calls, Path(folder))
        median, slow = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
        costs.append(1000 * spent_s / len(delays))
        late |= count <= 30 and slow >= DELAY_TARGET_MS
        click.echo(f"{count:6} {len(delays):7} {median:11.0f} {slow:9.0f} {costs[-1]:19.2f}")
    if late or max(costs) > NOISE * costs[0]:
        raise click.ClickException("The delay is over its target, or the cost grows faster than the tables.")


if __name__ == "__main__":
    main()
