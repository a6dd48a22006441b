"""Watches Billon: reads the die, follows the puck, and tells a flick from a hand. See docs/watching.md."""

from vision.games.billon.watcher import BillonWatcher

__all__ = ["BillonWatcher"]
