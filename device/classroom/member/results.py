"""A fixture's result as the hub is told it, with what the journal shows of how it came about."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from device.classroom.protocol.messages import ResultNote
from device.storage.journal import Entry, Journal
from referee.inputs import Json
from referee.surveys import SURVEYS

TALLIES = ("score", "shootout")
BY_THE_PLAYERS = ("tap", "button")


def result_note(queued: Json, journal: Journal) -> ResultNote:
    """`queued` is one of `Journal.undelivered`."""
    entries = [
        e for e in journal.entries(queued["match"]) if not e.refused and e.number <= queued["revision"]
    ]
    record = journal.match(queued["match"])
    game = record.board["game"] if record else None
    more: Json = {"corrected": _corrected(entries), "game": game, "counts": _counts(game, entries)}
    for played, entry in enumerate(entries[:-1], 1):
        if (state := entry.ruling["state"])["winner"]:
            more["first"] = {key: state[key] for key in TALLIES} | {"corrected": _corrected(entries[:played])}
            break
    return ResultNote.model_validate(queued | more)


def _corrected(entries: Sequence[Entry]) -> bool:
    """Whether the players changed the score by a correction, or took back a goal."""
    before = [{"home": 0, "away": 0}] * len(TALLIES)
    for entry in entries:
        after = [entry.ruling["state"][key] for key in TALLIES]
        by_hand = entry.source in BY_THE_PLAYERS and entry.ruling["action"]["do"] in ("correct", "undo")
        if by_hand and after != before:
            return True
        before = after
    return False


def _counts(game: str | None, entries: Sequence[Entry]) -> dict[str, int]:
    """The game's survey, over the plays that were not undone."""
    standing: list[Json] = []
    for entry in entries:
        if entry.ruling["action"]["do"] != "undo":
            standing.append(entry.ruling)
        elif standing:
            standing.pop()
    if game is None or game not in SURVEYS:
        return {}
    outcomes = (SURVEYS[game].outcome(play["action"], last["state"]) for last, play in pairwise(standing))
    return Counter(filter(None, outcomes))
