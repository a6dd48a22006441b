"""Watches Card Striker. docs/watching-striker.md says what it calls, and when it asks."""

from vision.games.striker.watcher import StrikerWatcher

__all__ = ["StrikerWatcher"]
