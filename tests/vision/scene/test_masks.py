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


def test_near_changes_share_a_box_and_far_ones_do_not():
    mask = np.zeros((60, 90), np.uint8)
    mask[5, 5] = mask[5, 15] = mask[50, 80] = 255
    boxes = masks.boxes_round(mask, spare=50)
    assert sorted(boxes, key=lambda box: box[0].start) == [np.s_[3:8, 3:18], np.s_[48:53, 78:83]]


def test_a_mask_is_counted_in_many_boxes_at_once():
    mask = np.random.default_rng(0).choice(np.uint8([0, 255]), (30, 40))
    boxes = [np.s_[2:9, 5:40], np.s_[8:30, 3:4], np.s_[10:12, 10:20]]
    assert masks.Boxes(boxes).counts(mask).tolist() == [np.count_nonzero(mask[box]) for box in boxes]
    assert masks.Boxes(boxes).counts(mask * 0).tolist() == [0, 0, 0]
    assert masks.Boxes([]).counts(mask).size == 0
