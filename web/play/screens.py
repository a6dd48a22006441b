"""A Table as its screens see it."""

from device.storage.boards.shelf import Shelf
from device.table.snapshot import Update
from device.table.table import Table
from referee.inputs import Json
from referee.messages import Translate
from web.common.streams import Broadcaster

NEWS_KEPT = 4
"""A screen that skips states still hears the goal among them."""


class Screens:
    """Make one for each Table, and keep it."""

    def __init__(self, table: Table, shelf: Shelf) -> None:
        self.table, self.shelf = table, shelf
        self.broadcaster = Broadcaster(self.as_json)
        self._news: tuple[tuple[int, Update], ...] = ()
        self._goals: tuple[tuple[int, Json], ...] = ()
        """The goals that have a replay, each with the depth of the match that it stands at."""
        table.subscribe(self._hear)

    @property
    def watching(self) -> int:
        return len(self.broadcaster)

    def as_json(self, translate: Translate) -> Json:
        """The snapshot, and the numbered `news` that a screen announces once each."""
        news = [
            {
                "serial": serial,
                "cues": update.cues,
                "plays": [play.as_json(translate) for play in update.plays],
            }
            for serial, update in self._news
        ]
        goals = [goal for _, goal in self._goals]
        return {**self.table.snapshot.as_json(translate), "news": news, "goals": goals}

    def _hear(self, update: Update) -> None:
        if update.cues or update.calls:
            serial = self._news[-1][0] + 1 if self._news else 1
            self._news = (*self._news, (serial, update))[-NEWS_KEPT:]
        self._keep_goals(update)
        self.broadcaster.publish()

    def _keep_goals(self, update: Update) -> None:
        snapshot = update.snapshot
        scored = [
            (
                play.ruling.match.depth,
                {"side": call.side, "replay": play.replay, "clock_s": int(snapshot.clock_s)},
            )
            for play in update.plays
            for call in play.ruling.calls
            if call.call == "goal" and play.replay
        ]
        self._goals = tuple(goal for goal in (*self._goals, *scored) if goal[0] <= snapshot.match.depth)
