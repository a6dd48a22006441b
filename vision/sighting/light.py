"""To be deleted: import from vision.lighting."""

from vision.lighting.glare import WHITE
from vision.lighting.light import Light, LightMeter, crop

__all__ = ["WHITE", "Light", "LightMeter", "crop"]
