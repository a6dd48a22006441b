"""The checks that qemu.sh runs inside its guest, one stage at each boot. They print to the serial console."""

import json
import os
import re
import subprocess
import sys
import time
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.platforms.client import Client

INSTALL = "/src/systemd/install.sh"
BUZZER, HOME_LED, AWAY_LED, STATUS_LED, START, UNDO, ROLL = 12, 17, 27, 22, 5, 6, 26
TRACING = Path("/sys/kernel/tracing")
FIRST_LINE = 512
"""The kernel's own number for line 0 of its first chip."""
BEFORE_THE_CUT = Path("/root/state.json")
PATIENCE_S = 60
START_S = 300

HANG_THE_CAMERA = """
import mmap, subprocess
subprocess.run("mkfs.ext4 -q /run/frozen 8M && mount /run/frozen /mnt", shell=True, check=True)
with open("/mnt/pages", "w+b") as file, open("/dev/v4l-touch0", "rb", buffering=0) as camera:
    file.truncate(mmap.PAGESIZE)
    pages = mmap.mmap(file.fileno(), 0)
    subprocess.run(["fsfreeze", "--freeze", "/mnt"], check=True)
    camera.readinto(pages)
"""
"""vivid holds one lock for all its devices while it copies to a reader, and a copy to a frozen disk never
ends. From then on a call into the driver blocks, and a process that has the camera open cannot even die."""


def shell(command):
    done = subprocess.run(command, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout.strip()


def check(what, condition, patience_s=PATIENCE_S):
    """Waits for the condition. A failure is printed and the stage goes on, since another boot is dear."""
    began_at = time.monotonic()
    while True:
        with suppress(OSError):
            if condition():
                print(f"ok: {what} ({time.monotonic() - began_at:.0f} s)")
                return
        if time.monotonic() - began_at > patience_s:
            print(f"FAILED: {what}", recent_log(), sep="\n")
            return
        time.sleep(1)


def recent_log():
    return shell("journalctl -b -u 'touchline*' -u pi-hardware -o short-monotonic -n 40")


def unit(name):
    return shell(f"systemctl show touchline --value -p {name}")


def on_the_card(label):
    return re.search(rf"^{label}: +(\S+)", Path("/boot/firmware/touchline-pin.txt").read_text(), re.M)[1]


def unlocked():
    box = Client("http://127.0.0.1:8080")
    check("the box serves its pages", box.state, START_S)
    box.unlock(on_the_card("PIN"))
    return box


def line(number):
    return next(Path("/sys/devices/platform").glob(f"gpio-sim.*/gpiochip*/sim_gpio{number}"))


def is_high(number):
    return (line(number) / "value").read_text().strip() == "1"


def press(number, for_s=0.5):
    (line(number) / "pull").write_text("pull-down")
    time.sleep(for_s)
    (line(number) / "pull").write_text("pull-up")


@contextmanager
def writes_to(number):
    """Gives a list, filled afterwards with each level that was written to the line, changed or not."""
    levels = []
    (TRACING / "trace").write_text("")
    (TRACING / "events/gpio/gpio_value/enable").write_text("1")
    yield levels
    (TRACING / "events/gpio/gpio_value/enable").write_text("0")
    trace = (TRACING / "trace").read_text()
    levels += map(int, re.findall(rf"gpio_value: {FIRST_LINE + number} set (\d)", trace))


def written(number, for_s):
    with writes_to(number) as levels:
        time.sleep(for_s)
    return levels


def camera_is_watched(box):
    """The test pattern shows no board, which is the trouble that only a working camera can have."""
    trouble = box.state()["camera"]["trouble"]
    return trouble and trouble["code"] == "board_not_in_view" and box.fetch("/api/camera.jpg")


def install():
    check("the Wi-Fi radio is off, as shipped", lambda: shell("nmcli radio wifi") == "disabled")
    check("--country UK is refused with the cure", lambda: "is GB" in shell(f"{INSTALL} --country UK"), 0)
    subprocess.run([INSTALL, "--hub", "--hotspot", "--country", "gb"], check=True)
    units = "touchline touchline-hub touchline-power-off.path mosquitto"
    check("the units are active", lambda: shell(f"systemctl is-active {units}").split() == ["active"] * 4)
    check("the Wi-Fi radio is on", lambda: shell("nmcli radio wifi") == "enabled")
    unlocked()
    hub = Client("http://127.0.0.1:8081")
    hub.unlock(on_the_card("Hub PIN"))
    check("the hub serves", lambda: hub.ask("/api/tables")["tables"] == [])
    check("and has joined its broker", lambda: "u'hub'" in shell("cat /var/log/mosquitto/mosquitto.log"))
    shell("systemctl disable touchline-hub mosquitto")  # They would only slow the other stages.
    print("Holding Start, which must power off")
    press(START, 6)


def play():
    box = unlocked()
    join_the_hotspot()
    box.restart_by("/care/api/settings", {"camera": "none"})
    box.ask("/api/match", {})
    use_the_panel(box)
    freeze_the_process(box)
    box.ask("/api/pause", {"on": False})
    expected = box.state()["state"] | {"score": {"home": 2, "away": 1}}
    BEFORE_THE_CUT.write_text(json.dumps(expected))
    shell("journalctl --sync; sync")  # The correction that follows must reach the disk by itself.
    box.tap({"do": "correct", "score": expected["score"]})
    print("Cut the power")


def join_the_hotspot():
    active = "nmcli -g NAME,STATE connection show --active"
    check("the hotspot starts at boot", lambda: "touchline-hotspot:activated" in shell(active))
    tablet, network = "ip netns exec tablet", f"{on_the_card('Wi-Fi')} {on_the_card('Password')}"
    shell(f"wpa_passphrase {network} >/run/tablet.conf")
    shell(f"{tablet} wpa_supplicant -B -i wlan1 -c /run/tablet.conf >/dev/null 2>&1")
    lease = re.search(r"lease of (10\.42\.0\.\d+)", shell(f"{tablet} busybox udhcpc -i wlan1 -nq -t 20"))
    check("a tablet joins it with the card's password, and is given an address", lambda: lease, 0)
    if lease:
        shell(f"{tablet} ip address add {lease[1]}/24 dev wlan1")
        fetch = f"{tablet} busybox wget -qO- {on_the_card('Scoreboard')}api/state"
        check("and finds the scoreboard at the card's address", lambda: '"awaiting"' in shell(fetch))


def use_the_panel(box):
    def awaits(what):
        return lambda: box.state()["state"]["awaiting"] == what

    def buzzer_rests():
        return not written(BUZZER, 2) and not is_high(BUZZER)

    check("the status LED is lit", lambda: not written(STATUS_LED, 2) and is_high(STATUS_LED))
    check("the idle buzzer is low, and no PWM writes to it", buzzer_rests)
    with writes_to(BUZZER) as whistle:
        press(START)
        check("Start kicks off", awaits("roll"))
        time.sleep(3)
    check(f"the buzzer whistles, in {sum(whistle)} pulses", lambda: sum(whistle) > 50, 0)
    check("and rests again", buzzer_rests)
    home = box.state()["state"]["attacker"] == "home"
    check(
        "the attacker's LED alone is lit", lambda: [*map(is_high, (HOME_LED, AWAY_LED))] == [home, not home]
    )
    press(ROLL)
    check("Roll rolls", awaits("flick"))
    press(UNDO)
    check("Undo takes it back", awaits("roll"))
    press(UNDO, 4)
    check("holding Undo shows the PIN", lambda: box.pin.encode() in Client(box.url).fetch("/unlock"), 10)
    press(ROLL)
    check("Roll rolls again", awaits("flick"))


def freeze_the_process(box):
    before, frozen = box.state()["state"], unit("MainPID")
    shell(f"kill -STOP {frozen}")
    check("the watchdog replaces a frozen box", lambda: unit("MainPID") not in (frozen, "0"))
    check("with no reboot, and the match whole", lambda: box.state()["state"] == before, START_S)


def recover():
    box, expected = unlocked(), json.loads(BEFORE_THE_CUT.read_text())
    check("the match outlives the power cut", lambda: box.state()["state"] == expected, 0)
    check("and is paused", lambda: box.state()["paused"], 0)
    check("the status LED blinks", lambda: {0, 1} <= set(written(STATUS_LED, 3)))
    check(
        "the last boot's log is kept", lambda: "Touchline is at" in shell("journalctl -u touchline -b -1"), 0
    )
    log = shell("journalctl -o cat -u 'touchline*'")
    check("the log holds no PIN", lambda: not re.search(rf"\b{box.pin}\b", log), 0)
    call_the_doctor(box)
    use_the_camera(box)
    hang_the_camera(box)


def call_the_doctor(box):
    print(report := shell("touchline doctor --json --camera 0"))
    found = {each["check"]: each["verdict"] for each in map(json.loads, re.findall("^{.*", report, re.M))}
    check("the doctor sees the camera", lambda: found.get("camera") == "good", 0)
    check("and borrows the pins", lambda: found.get("buzzer") == "untested", 0)
    check("and starts the box again", box.state, START_S)


def use_the_camera(box):
    box.restart_by("/care/api/settings", {"camera": "0"})
    check("the V4L2 camera gives pictures", lambda: camera_is_watched(box), START_S)
    print(box.state()["camera"], shell("v4l2-ctl --get-fmt-video"))
    worked_at, process = time.monotonic(), unit("MainPID")
    shell("v4l2-ctl --set-ctrl disconnect=1")  # vivid comes back once every program has let go of it.
    check("an unplugged camera is missed", lambda: "stopped sending" in recent_log())
    check("and found again", lambda: recent_log().count("Watching through") > 1 and camera_is_watched(box))
    time.sleep(max(worked_at + 65 - time.monotonic(), 0))  # One that hangs in its first minute is left be.
    check("by the same process", lambda: unit("MainPID") == process, 0)


def hang_the_camera(box):
    shell("sync")
    subprocess.Popen([sys.executable, "-c", HANG_THE_CAMERA])
    check("a hung driver is reported", lambda: "driver has stopped answering" in recent_log(), START_S)
    box.tap({"do": "correct", "score": {"home": 3, "away": 1}})
    check("taps still work", lambda: box.state()["state"]["score"]["home"] == 3, 0)
    check("the watchdog trips, which must reboot", lambda: unit("SubState") != "running", 2 * PATIENCE_S)


if __name__ == "__main__":
    print()  # systemd leaves control codes on the console's line.
    try:
        {"install": install, "play": play, "recover": recover}[os.environ["STAGE"]]()
        time.sleep(2 * PATIENCE_S)
        print("FAILED: the system is still up", recent_log(), sep="\n")
    except Exception as error:
        print(f"FAILED: {error}", traceback.format_exc(), recent_log(), sep="\n")
    print("Given up")
