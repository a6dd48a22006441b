"""The watcher of each game."""

from vision.billon import BillonWatcher
from vision.scene import Watcher
from vision.striker import StrikerWatcher

WATCHERS: dict[str, type[Watcher]] = {"billon": BillonWatcher, "striker": StrikerWatcher}
