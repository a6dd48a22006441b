"""How long a call takes to reach every screen: `python -m tests.benchmarks.screens`.

The box runs in a process of its own, with its journal on disk, watching a still simulated board at 30
frames a second. The screens are event streams over loopback, in all three languages. A delay runs from
sending a tap to reading its state on one screen, so it includes the request and the write to disk.
"""

import asyncio
import itertools
import json
import multiprocessing
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from referee.board import load_board
from tests.web.boxes import START, FedCamera, open_box, serving
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop
from vision.reports import Frame
from web.common.languages import LANGUAGES

TARGET_MS = 100
FPS = 30
BETWEEN_CALLS_S = 0.1


def run_box(pipe):
    table = tabletop(load_board("billon"), Conditions(fps=FPS))
    table.wait(0.3)
    stills = [frame.pixels for frame in table.frames()]
    camera = FedCamera()
    with (
        TemporaryDirectory() as data,
        open_box(Path(data), camera, demo=True) as box,
        serving(box) as site,
    ):
        site.play(START)
        for n, pixels in enumerate(itertools.cycle(stills)):
            camera.frames.put(Frame(pixels, n / FPS))
            if n == 2 * FPS:
                pipe.send(site.port)
            if pipe.poll(1 / FPS):
                return


async def ask(port, line, body=b""):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"{line} HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
    return reader, writer


async def next_version(reader, after=-1):
    """The first state on a stream that is newer than `after`, and when it was read."""
    while line := await reader.readline():
        if line.startswith(b'data: {"state"') and (version := json.loads(line[6:])["version"]) > after:
            return version, time.perf_counter()
    raise click.ClickException("a stream ended")


async def measure(port, screens, calls):
    languages = itertools.islice(itertools.cycle(LANGUAGES), screens)
    streams = [await ask(port, f"GET /api/events?lang={language}") for language in languages]
    version, _ = max([await next_version(reader) for reader, _ in streams])
    delays_ms = []
    for n in range(calls):
        await asyncio.sleep(BETWEEN_CALLS_S)
        tap = {"action": {"do": "correct", "score": {"home": n % 2, "away": 0}}, "version": version}
        sent = time.perf_counter()
        reply, writer = await ask(port, "POST /api/tap", json.dumps(tap).encode())
        waits = (next_version(reader, version) for reader, _ in streams)
        arrivals = await asyncio.wait_for(asyncio.gather(*waits), 30)
        await reply.read()
        writer.close()
        version, _ = max(arrivals)
        delays_ms.append([1000 * (arrived - sent) for _, arrived in arrivals])
    return np.array(delays_ms)


@click.command()
@click.option("--screens", default=50, show_default=True)
@click.option("--calls", default=200, show_default=True)
def main(screens, calls):
    ours, theirs = multiprocessing.Pipe()
    box = multiprocessing.get_context("spawn").Process(target=run_box, args=(theirs,))
    box.start()
    theirs.close()
    try:
        delays_ms = asyncio.run(measure(ours.recv(), screens, calls))
    finally:
        ours.send("stop")
        box.join()
    slowest_ms = delays_ms.max(axis=1)
    for name, delays in (("each screen", delays_ms), ("the last screen", slowest_ms)):
        median, p95, most = np.percentile(delays, [50, 95, 100])
        click.echo(f"To {name}: median {median:.1f} ms, 95th percentile {p95:.1f} ms, most {most:.1f} ms")
    if np.percentile(slowest_ms, 95) > TARGET_MS:
        raise click.ClickException(f"the target is {TARGET_MS} ms at the 95th percentile")


if __name__ == "__main__":
    main()
