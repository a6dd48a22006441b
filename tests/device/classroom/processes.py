"""A hub and simulated tables in processes of their own. Run as a module, this is the tables' process."""

import csv
import io
import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from device.addresses import Broker
from device.classroom.member.link import TableLink
from device.storage.journal import Journal
from device.table.table import Table
from tests.touchline.processes import ROOT, read_address, read_pin, start_server
from touchline.simulator.pupils import Pupils


class HubProcess:
    """The real `touchline hub`, and a teacher's browser that has given its PIN."""

    def __init__(self, data, broker=None):
        self._options = ["--data", data, *(["--broker", broker] if broker else [])]
        self.process, self._cookie = None, ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = start_server("hub", *self._options)
        _, self.port = read_address(self.process)
        pin = read_pin(self.process)
        if not self._cookie:
            reply, _ = self._ask("POST", "/api/unlock", json.dumps({"pin": pin}))
            self._cookie = reply.headers["Set-Cookie"].split(";")[0]

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None

    def post(self, path, body=None, **fields):
        return self._ask("POST", path, body or urlencode(fields))[0].status

    def tables(self):
        return json.loads(self._ask("GET", "/api/tables")[1])["tables"]

    def standings(self):
        text = self._ask("GET", "/tournament/standings.csv")[1].decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    def _ask(self, method, path, body=None):
        headers = {"Origin": f"http://127.0.0.1:{self.port}", "Cookie": self._cookie}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            return reply, reply.read()


def start_tables(broker, numbers, pace_s, folder):
    arguments = map(str, [broker, numbers.start, numbers.stop, pace_s, folder])
    return subprocess.Popen([sys.executable, "-m", __spec__.name, *arguments], cwd=ROOT)


def _play(broker, first, stop, pace_s, folder):
    with ExitStack() as stack:
        tables = []
        for number in range(int(first), int(stop)):
            journal = Journal(Path(folder) / f"Table {number}" / "journal.sqlite")
            tables.append(Table(journal))
            stack.enter_context(TableLink(tables[-1], journal, Broker.parse(broker), f"Table {number}"))
        stack.enter_context(Pupils(tables, float(pace_s), seed=int(first)))
        time.sleep(3600)


if __name__ == "__main__":
    _play(*sys.argv[1:])
