"""The watcher of each game."""

from importlib import import_module

from vision.scene import Watcher


class _Watchers(dict[str, type[Watcher]]):
    def __missing__(self, game: str) -> type[Watcher]:
        watcher: type[Watcher] = getattr(import_module(f"vision.{game}"), f"{game.title()}Watcher")
        return watcher


WATCHERS = _Watchers()
