"""Which pieces lie where in a picture. See docs/vision.md."""

from vision.sighting.candidates import Sighting
from vision.sighting.sighter import Detector, Sighter

__all__ = ["Detector", "Sighter", "Sighting"]
