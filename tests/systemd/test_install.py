"""What the installer does before it changes anything. chroot.sh and qemu.sh run all of it."""

import subprocess
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "systemd/install.sh"


@pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="the installer is for Debian")
@pytest.mark.parametrize(("country", "status", "said"), [("uk", 1, "is GB"), ("jp", 0, "Usage")])
def test_only_an_iso_country_is_taken(country, status, said):
    done = subprocess.run([INSTALLER, "--country", country, "--help"], capture_output=True, text=True)
    assert done.returncode == status and said in done.stdout + done.stderr
