"""When a stop leads to a reboot. qemu.sh hangs a real driver."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "systemd/after-stop.sh"
UNKILLABLE = {"SERVICE_RESULT": "watchdog", "MAINPID": "438"}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")


def after_stop(folder, from_systemd):
    """Runs a copy that can reach neither this computer's kernel nor its programs."""
    copy = SCRIPT.read_text().replace("/proc/", f"{folder}/")
    for program in ("systemctl", "timeout", "sleep"):
        (folder / program).write_text(f'#!/bin/sh\necho "{program} $*"\n')
        (folder / program).chmod(0o755)
    command = [shutil.which("sh"), "-c", copy]
    return subprocess.check_output(command, env={"PATH": str(folder), **from_systemd}, text=True)


@pytest.mark.parametrize(
    ("from_systemd", "keys"),
    [
        (UNKILLABLE, ["s", "u", "b"]),
        ({"SERVICE_RESULT": "watchdog"}, []),
        (UNKILLABLE | {"SERVICE_RESULT": "timeout"}, []),
    ],
)
def test_only_a_process_that_outlives_the_watchdog_reboots_the_pi(tmp_path, from_systemd, keys):
    (tmp_path / "sysrq-trigger").touch()
    assert "systemctl" not in after_stop(tmp_path, from_systemd)
    assert (tmp_path / "sysrq-trigger").read_text().split() == keys


def test_a_kernel_without_those_keys_is_rebooted_by_systemd(tmp_path):
    assert "systemctl --no-block reboot" in after_stop(tmp_path, UNKILLABLE)
