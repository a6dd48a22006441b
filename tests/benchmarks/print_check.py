"""Photographs the printed kit with a path tracer that shares no code with Touchline, and reads the photos.

    python -m tests.benchmarks.print_check RIG/photograph.py FOLDER --python RIG_VENV/bin/python

Each ink is photographed in each language, and the papers, lights and tilts take turns. The rig takes
a scene file and a photo's name. Photos already in FOLDER are used again.
"""

import argparse
import json
import subprocess
import sys
from functools import cache
from itertools import product
from math import dist
from pathlib import Path

import cv2
import numpy as np

from referee.board import load_board
from referee.games import GAMES
from tests.vision.printouts import as_printed, lay_out, score, taped_board
from vision.locating import Locator
from vision.locating.editions import edition_shown
from vision.pictures import read_picture
from vision.sighting import Sighter
from web.common.languages import LANGUAGES
from web.kit.palette import INKS

LIGHTS = ("daylight", "tungsten", "window", "glare", "dim")
PRINTS = (("a3", (0, 0), 1), ("a4", (2, -2), 1), ("letter", (2, 2), 0.94))
"""Paper, how far askew the last sheet is taped, and the printer's scale."""
TILTS_DEG = (0, 10, 20)


def print_of(seed):
    """A Latin square, so that every paper meets every ink and every language."""
    return PRINTS[(seed + seed // len(PRINTS)) % len(PRINTS)]


@cache
def eyes(game, edition_path):
    board = load_board(game)
    edition = next((one for one in board.editions().values() if one.path == edition_path), board)
    locator = Locator(edition)
    return locator, Sighter(edition, locator)


def write_scene(path, game, ink, language, seed):
    light, tilt = LIGHTS[seed % len(LIGHTS)], TILTS_DEG[seed // 2 % len(TILTS_DEG)]
    rng = np.random.default_rng(seed)
    paper, askew_mm, scale = print_of(seed)
    board = load_board(game)
    own_size = {piece.kind for piece in board.pieces if not piece.samples}

    def saved(name, picture):
        cv2.imwrite(str(path.with_suffix(f".{name}.png")), picture)
        return path.with_suffix(f".{name}.png").name

    pieces = []
    for n, piece in enumerate(lay_out(game, paper, rng, ink=ink, language=language)):
        size_mm = [side * (1 if piece.kind in own_size else scale) for side in piece.size_mm]
        pieces.append(
            {
                "kind": piece.kind,
                "image": saved(n, piece.face),
                "at_mm": [value * scale for value in piece.at_mm],
                "angle": piece.angle_deg,
                "height_mm": piece.height_mm * scale,
                **({"diameter_mm": size_mm[0]} if piece.is_disc else {"size_mm": size_mm}),
            }
        )
    sheet = {
        "image": saved("board", taped_board(game, paper, askew_mm, ink, language)),
        "size_mm": [side * scale for side in board.size_mm],
        "fold_mm": rng.uniform(0, 3),
        "laminated": light == "glare" and tilt != 10,
    }
    spin = rng.uniform(-8, 8) + 180 * rng.integers(2)
    camera = {"size_px": [1280, 720], "fill": rng.uniform(0.7, 0.82), "tilt": tilt, "spin": spin}
    path.write_text(
        json.dumps({"board": sheet, "pieces": pieces, "light": light, "camera": camera, "seed": seed})
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rig", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--python", default=sys.executable, help="a Python that has the rig's packages")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    photos = boards = due = missed = invented = 0
    errors_mm = []
    for game in GAMES:
        board = load_board(game)
        for seed, (ink, language) in enumerate(product(INKS, LANGUAGES), given.seed):
            photo = given.folder / f"{game}-{ink}-{language}-{print_of(seed)[0]}-{seed}.jpg"
            scene_file = photo.with_suffix(".json")
            if not photo.exists():
                write_scene(scene_file, game, ink, language, seed)
                subprocess.run([given.python, given.rig, scene_file, photo], check=True, capture_output=True)
            scene = json.loads(scene_file.read_text())
            _, askew_mm, scale = print_of(seed)
            laid = [
                (piece["kind"], as_printed(np.divide(piece["at_mm"], scale), board.size_mm, askew_mm, game))
                for piece in scene["pieces"]
            ]
            pixels = read_picture(photo)
            locator, sighter = eyes(game, edition_shown(board, pixels).path)
            view = locator.locate(pixels)
            seen = sighter.see(pixels, view) if view else []
            lost, spare = score(laid, seen)
            if lost or spare:
                print(f"{photo}: missed {lost}, invented {[(s.kind, np.round(s.at_mm)) for s in spare]}")
            errors_mm += [min(dist(s.at_mm, at_mm) for _, at_mm in laid) for s in seen if s not in spare]
            photos, boards, due = photos + 1, boards + bool(view), due + len(laid)
            missed, invented = missed + len(lost), invented + len(spare)
    print(f"{boards}/{photos} boards, {due - missed}/{due} pieces, {invented} invented")
    print(f"error: median {np.median(errors_mm):.1f} mm, worst {max(errors_mm):.1f} mm")
    sys.exit(boards < photos or missed > 0.01 * due or invented > 0)


if __name__ == "__main__":
    main()
