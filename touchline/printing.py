"""Rulings as lines of text."""

import json
from typing import Any

from referee.match import Ruling


def ruling_line(ruling: Ruling[Any], as_json: bool, t: float | None = None) -> str:
    if as_json:
        return json.dumps(({} if t is None else {"t": round(t, 3)}) | ruling.as_json())
    details = " ".join(f"{name}={_plain(value)}" for name, value in ruling.action.items() if name != "do")
    calls = " ".join(
        f"{call.call.replace('_', ' ').upper()} ({call.side}): {call.rule}" for call in ruling.calls
    )
    score = ruling.match.state.score
    when = "" if t is None else f"{t:7.2f}s  "
    return f"{when}{score.home}-{score.away}  {ruling.action.get('do')} {details}  {calls}".rstrip()


def _plain(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
