"""The examples in docs/mqtt.md are format 1, which every later release has to read."""

import json
import re
from pathlib import Path

import pytest

from device.classroom.protocol.messages import CallNote, Command, ResultNote, TableState, read_note

PAGE = (Path(__file__).parents[4] / "docs" / "mqtt.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("heading", "kind"),
    [("State", TableState), ("Calls", CallNote), ("Results", ResultNote), ("Commands", Command)],
)
def test_the_example_reads_back_whole(heading, kind):
    example = re.search(rf"## {heading}\n\n```json\n(.*?)```", PAGE, re.S)[1]
    note = read_note(kind, example.encode())
    assert note.model_dump(mode="json", exclude_unset=True) == json.loads(example)
