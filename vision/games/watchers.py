"""The watcher of each game."""

from vision.games.billon import BillonWatcher
from vision.games.striker import StrikerWatcher
from vision.scene import Watcher

WATCHERS: dict[str, type[Watcher]] = {"billon": BillonWatcher, "striker": StrikerWatcher}
