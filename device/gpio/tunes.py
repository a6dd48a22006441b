"""What the buzzer plays, and when. No two tunes share a rhythm, since an active buzzer has only one pitch."""

from typing import Any, NamedTuple

from device.table.snapshot import Update
from referee.match import Match

# A small buzzer is loudest between 2 and 4 kHz and barely heard below 500 Hz.
C5, G5, C6, E6, G6, C7, E7, G7 = 523, 784, 1047, 1319, 1568, 2093, 2637, 3136
WHISTLE = 2800


class Tone(NamedTuple):
    hz: int
    sound_s: float
    rest_s: float = 0.05


Tune = tuple[Tone, ...]

TUNES: dict[str, Tune] = {
    "kick_off": (Tone(WHISTLE, 0.7),),
    "goal": (
        *(Tone(hz, 0.09, 0.03) for hz in (C6, E6, G6, C7)),
        Tone(E7, 0.25),
        Tone(C7, 0.09, 0.03),
        Tone(G7, 0.6),
    ),
    "foul": (Tone(C5, 0.04, 0.02),) * 10,
    "turnover": (Tone(G6, 0.1), Tone(C6, 0.3)),
    "last_minute": (Tone(E7, 0.04, 0.1), Tone(C7, 0.04, 0.35)) * 3,
    "half_time": (Tone(WHISTLE, 0.5, 0.2),) * 2,
    "full_time": (Tone(WHISTLE, 0.3, 0.15), Tone(WHISTLE, 0.3, 0.15), Tone(WHISTLE, 1.2)),
    "question": (Tone(C6, 0.25), Tone(G6, 0.08, 0.4)) * 2,
    "success": (Tone(C7, 0.05, 0.03), Tone(G7, 0.08)),
    "refused": (Tone(C5, 0.25),),
    "undo": tuple(Tone(hz, 0.05, 0.03) for hz in (G6, E6, C6)),
    "seen": (Tone(C7, 0.02),),
    "pause": (Tone(G5, 0.12, 0.12),) * 2,
    "ready": (Tone(C6, 0.12), Tone(E6, 0.12), Tone(G6, 0.35)),
    "goodbye": (Tone(G6, 0.35), Tone(E6, 0.12), Tone(C6, 0.12)),
}

CALL_TUNES = {
    "goal": "goal",
    "foul": "foul",
    "half_time": "half_time",
    "shootout": "half_time",
    "full_time": "full_time",
    "added_time": "last_minute",
    "last_minute": "last_minute",
    "last_turn": "last_minute",
    "question": "question",
    "kick_off": "kick_off",
    "resume": "kick_off",
    "turnover": "turnover",
    "save": "turnover",
    "miss": "turnover",
    "success": "success",
    "refused": "refused",
    "reminder": "refused",
    "undo": "undo",
    "corrected": "undo",
    "pause": "pause",
    "new_match": "ready",
}
"""By the name of a common call or of one of the Table's cues."""
SMALL_NEWS = ("turnover", "kick_off", "refused", "undo", "success", "pause", "ready", "seen")
"""Only the first of these that applies is played, and none beside a goal, a foul or a whistle."""
PIP = Tone(G6, 0.15, 0.3)
"""Slow enough for a child to count."""


def tunes_for(update: Update) -> list[str]:
    """The names of the tunes that announce an update, in order."""
    names = [CALL_TUNES[name] for name in update.news if name in CALL_TUNES]
    if any(play.source == "camera" for play in update.plays):
        names.append("seen")  # So that the players know, with no screen, that they may go on.
    big = [name for name in dict.fromkeys(names) if name not in SMALL_NEWS]
    return big or [name for name in SMALL_NEWS if name in names][:1]


def face_rolled(match: Match[Any]) -> int | None:
    """The number, from 1, of the die's face if the match's last action was a roll."""
    if match.previous is None or match.previous.state.awaiting == "start":
        return None
    faces = match.rules.chance(match.previous.state)
    return faces.index(match.action) + 1 if match.action in faces else None
