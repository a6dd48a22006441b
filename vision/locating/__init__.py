"""Where the board lies in a picture. See docs/vision.md."""

from vision.locating.lens import view_of_photo
from vision.locating.locator import Locator
from vision.locating.view import View

__all__ = ["Locator", "View", "view_of_photo"]
