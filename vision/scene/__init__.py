"""The frame pipeline that every game shares: from a frame to a Scene. See docs/vision.md."""

from vision.scene.scene import Scene
from vision.scene.watcher import Watcher

__all__ = ["Scene", "Watcher"]
