"""For inside.sh: starts the installed units' own commands as systemd would, and uses them.

`start` kicks a match off; `resume` expects to find it.
"""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import HTTPCookieProcessor, Request, build_opener

NOTICES = "/run/notices"
browser = build_opener(HTTPCookieProcessor())


def values(unit, key):
    lines = Path("/etc/systemd/system", unit).read_text().splitlines()
    return [
        word for line in lines if line.startswith(f"{key}=") for word in shlex.split(line.partition("=")[2])
    ]


@contextmanager
def running(unit):
    pairs = values(unit, "Environment")
    pairs += [pair for file in values(unit, "EnvironmentFile") for pair in Path(file).read_text().split()]
    pairs += [f"WATCHDOG_USEC={seconds}000000" for seconds in values(unit, "WatchdogSec")]
    (user,) = values(unit, "User")
    for name in values(unit, "RuntimeDirectory"):
        Path("/run", name).mkdir(exist_ok=True)
        shutil.chown(Path("/run", name), user)
    Path(NOTICES).unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notices:
        notices.bind(NOTICES)
        notices.settimeout(120)
        Path(NOTICES).chmod(0o777)
        process = subprocess.Popen(
            values(unit, "ExecStart"),
            env={"PATH": os.defpath, "NOTIFY_SOCKET": NOTICES, **dict(pair.split("=", 1) for pair in pairs)},
            cwd=(values(unit, "WorkingDirectory") or ["/"])[0],
            user=user,
            group=user,
            extra_groups=values(unit, "SupplementaryGroups"),
        )
        try:
            awaited = {b"READY=1", *(b"WATCHDOG=1" for _ in values(unit, "WatchdogSec"))}
            while awaited:
                awaited.discard(notices.recv(100))
            yield
        finally:
            process.terminate()
        assert process.wait(10) == 0


def ask(port, path, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"http://127.0.0.1:{port}{path}", data, {"Content-Type": "application/json"})
    return json.load(browser.open(request))


def join_the_hub():
    code = Path("/etc/touchline/hub.env").read_text().split("TOUCHLINE_JOIN_CODE=")[1].split()[0]
    settings = f'[hub]\naddress = "127.0.0.1"\ntable = "Window"\njoin_code = "{code}"\n'
    Path("/var/lib/touchline/settings.toml").write_text(settings)


def main(stage):
    join_the_hub()
    with ExitStack() as stack:
        Path("/run/mosquitto").mkdir(exist_ok=True)
        shutil.chown("/run/mosquitto", "mosquitto")
        broker = stack.enter_context(subprocess.Popen(["mosquitto", "-c", "/etc/mosquitto/mosquitto.conf"]))
        stack.callback(broker.terminate)
        stack.enter_context(running("touchline-hub.service"))
        stack.enter_context(running("touchline.service"))
        if stage == "start":
            ask(
                8080,
                "/api/unlock",
                {"pin": json.loads(Path("/var/lib/touchline/access.json").read_text())["pin"]},
            )
            version = ask(8080, "/api/state")["version"]
            ask(8080, "/api/tap", {"action": {"do": "start", "team": "away"}, "version": version})
        assert ask(8080, "/api/state")["state"]["attacker"] == "away"
        deadline = time.monotonic() + 60
        while not any(table["online"] for table in ask(8081, "/api/tables")["tables"]):
            assert time.monotonic() < deadline, "the table never joined the hub"
            time.sleep(0.2)


if __name__ == "__main__":
    main(sys.argv[1])
