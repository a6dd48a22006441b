import numpy as np
import pytest

from device.table.snapshot import Update
from device.watching.frame_loop import LocatedFrame
from device.watching.replays import Replays
from tests.device.tables import SmallTable
from vision.locating import View
from vision.reports import Evidence, Frame


@pytest.mark.parametrize("fails", ["cv2.warpPerspective", "cv2.imencode"])
def test_a_fault_costs_one_replay_and_is_logged(monkeypatch, caplog, fails):
    snapshot = SmallTable().snapshot
    view = View.from_homography(np.eye(3), snapshot.board.size_mm, (640, 360))

    def replay_at(t):
        replays.follow(LocatedFrame(Frame(np.zeros((360, 640, 3), np.uint8), t), snapshot.board, view))
        replays.listen(Update(snapshot, evidence={str(t): Evidence(t, t)}))
        return replays.get(str(t))

    monkeypatch.setattr("device.watching.replays.MAKING_LIMIT_S", 60)
    with Replays() as replays:
        with monkeypatch.context() as patched:
            patched.setattr(fails, lambda *_: 1 / 0)
            assert replay_at(1) is None
        assert replay_at(5).times_s == (0,)
    assert "ZeroDivisionError" in caplog.text
