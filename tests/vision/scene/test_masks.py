import cv2
import numpy as np
import pytest

from vision.scene import masks


@pytest.mark.parametrize(("blur_cells", "is_shadow"), [(0.5, False), (4, True)])
def test_a_dark_finger_on_wood_is_told_from_a_shadow_as_dark_by_its_outline(blur_cells, is_shadow):
    wood, light = np.full((60, 60, 3), (130, 180, 210), np.uint8), np.ones((60, 60, 1), np.float32)
    light[:, 25:35] = 0.45
    picture = (wood * cv2.GaussianBlur(light, (0, 0), blur_cells)[..., None]).astype(np.uint8)
    assert bool(masks.shaded(picture, wood, masks.edges(wood))[30, 29]) == is_shadow
