"""When a stop leads to a reboot. qemu.sh hangs a real driver."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "systemd/after-stop.sh"


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
@pytest.mark.parametrize(
    ("from_systemd", "reboots"),
    [
        ({"SERVICE_RESULT": "watchdog", "MAINPID": "438"}, True),
        ({"SERVICE_RESULT": "watchdog"}, False),
        ({"SERVICE_RESULT": "timeout", "MAINPID": "438"}, False),
    ],
)
def test_only_a_process_that_outlives_the_watchdog_reboots_the_pi(tmp_path, from_systemd, reboots):
    (tmp_path / "systemctl").write_text('#!/bin/sh\necho "systemctl $*"\n')
    (tmp_path / "systemctl").chmod(0o755)
    said = subprocess.check_output([SCRIPT], env={"PATH": str(tmp_path), **from_systemd}, text=True)
    assert ("systemctl --no-block reboot" in said) == reboots
