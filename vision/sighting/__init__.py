"""Which pieces lie where in a picture. See docs/vision.md."""

from vision.sighting.sighter import Sighter
from vision.sighting.suspects import Sighting

__all__ = ["Sighter", "Sighting"]
