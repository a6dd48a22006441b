"""The puck detector: glimpses say where to look, and the rim says whether it is the puck."""

from dataclasses import dataclass, field, replace
from math import dist, isclose
from typing import Self

import numpy as np

from referee.geometry import Point, inside
from vision.games.billon.gauge import Gauge
from vision.games.billon.glimpses import Glimpse, find_glimpses, is_touched
from vision.games.billon.patches import Patch
from vision.games.billon.rim import SAME_COLOUR, Disc, colour_distance, fit_disc, shown_at, standing_at
from vision.games.billon.trail import Fix
from vision.lighting.shading import WIPED_OUT
from vision.locating.view import Array
from vision.scene import Scene

SIZES = np.geomspace(0.64, 1.5, 9)
"""The sizes tried for a puck, as shares of the board's stated one: from a small coin to a large button."""
ROUND = 0.72
"""The share of its rim that a puck shows. In path-traced films a die has up to 0.67, a fingertip less."""
WHOLLY_ROUND = 0.84
"""Needed of a disc in another colour than the puck last had. Seen at a slant, a die is nearly round."""
PARTLY_ROUND = 0.5
"""Enough where the puck is known to lie: a finger may cover the rest."""
ROUND_ODDS = 5.5
GLIMPSE_ODDS = 5.0
"""Those of a fix with its rim seen, and of a perfect glimpse."""
PLAIN_ODDS = 3.5
"""A fix this good is followed, and nothing else is looked at meanwhile."""
BARE = 0.4
"""A place is bare if less than this share of it is unlike the empty board."""
DESERTED_MM, DESERTED_S = 50.0, 0.7
"""A hand that the sun burns out stirs something within this distance in this time."""
UNCLEAR, UNLIKELY = 1.0, 2.5
"""A glimpse loses the first if it is off the board, or where the light or a shadow may have made it. It loses
the second if it is both, or shows no rim, or is where one was before: of those, 1 in 30 is the puck."""
PERFECT_GLIMPSE = 0.8
"""The quality of a puck in plain view: its own shadow keeps it from standing wholly alone."""
AS_ROUND, SAME_MIDDLE = 0.85, 0.35
"""A wider ring than the best is the puck's rim if it shows this share of that one's outline, and its middle
is within this share of that one's radius."""
GLIMPSE_ERROR = 0.22
"""As a share of the radius."""


@dataclass(eq=False)
class Puck:
    radius_mm: float
    height_mm: float
    colour: Array | None = None
    """As it last showed at rest, less `Scene.tint`. It is only a help: a coin's changes wherever it lies."""
    gauge: Gauge = field(init=False)
    studied_mm: Point | None = None
    """The last rest from which it has learnt."""
    _look: Patch | None = field(default=None, init=False)
    """Of its last rest, with the puck in it."""

    def __post_init__(self) -> None:
        self.gauge = Gauge(self.height_mm)

    def remember(self, scene: Scene, disc: Disc) -> None:
        self.colour = disc.colour - scene.tint

    def note_rest(self, scene: Scene, at_mm: Point) -> None:
        self._look = Patch.cut(scene.picture, scene, self.shown_at(scene, at_mm), 2 * self.radius_mm)

    def _colour_in(self, scene: Scene) -> Array | None:
        return None if self.colour is None else np.asarray(self.colour + scene.tint)

    def has_the_colour_of(self, scene: Scene, disc: Disc) -> bool:
        colour = self._colour_in(scene)
        return colour is None or bool(colour_distance(disc.colour, colour) < 2 * SAME_COLOUR)

    def resized_to(
        self, scene: Scene, near_mm: Point, reach_mm: float, least_outlined: float = ROUND
    ) -> tuple[Self, Fix] | None:
        """The disc of about this size that lies within reach, if any, and its place.

        It has to be clear of hands: a fingertip is round too, and one on the puck alters its outline.
        """
        discs = [
            fit_disc(scene, at_mm, size * self.radius_mm, self.height_mm)
            for at_mm in self._places_to_try(scene, near_mm, reach_mm)[:2]
            for size in SIZES
        ]
        discs = [
            fit_disc(scene, d.at_mm, d.radius_mm, self.height_mm)
            for d in discs
            if d.outlined > PARTLY_ROUND and not self.is_touched(scene, d.at_mm)
        ]
        if max((disc.outlined for disc in discs), default=0) < least_outlined:
            return None
        disc = rim_among(discs)
        puck = replace(self, radius_mm=float(disc.radius_mm), colour=disc.colour - scene.tint)
        disc = puck._reshape(scene, disc, ROUND)
        return puck, puck.fix_of(scene, disc)

    def _places_to_try(self, scene: Scene, near_mm: Point, reach_mm: float) -> list[Point]:
        """Those of glimpses, then `near_mm` itself: a coin that mirrors the paper's colour gives none."""
        cells = scene.grid.around(near_mm, reach_mm)
        glimpsed_mm = [
            standing_at(scene, glimpse.shown_mm, self.height_mm)
            for size in (1, SIZES[1], SIZES[-2])
            for glimpse in find_glimpses(scene, scene.empty, cells, size * self.radius_mm)[:2]
        ]
        places_mm: list[Point] = []
        for at_mm in (*glimpsed_mm, near_mm):
            if dist(at_mm, near_mm) < reach_mm and all(dist(at_mm, other) > 4 for other in places_mm):
                places_mm.append(at_mm)
        return places_mm

    def may_give_way_to(self, scene: Scene, other: Self, at_mm: Point) -> bool:
        """A disc of another size has to be plain, since glare within a printed ring is nearly round too."""
        is_as_large = isclose(other.radius_mm, self.radius_mm, rel_tol=SIZES[1] / SIZES[0] - 1)
        return is_as_large or other.disc_near(scene, at_mm).outlined >= WHOLLY_ROUND

    def study(self, scene: Scene, rest: Fix) -> None:
        """Learns its colour from a rest in plain view, and its shape if the gauge has seen too few."""
        self.studied_mm, disc = rest.at_mm, self.disc_near(scene, rest.at_mm)
        if self.fix_of(scene, disc, expected=True).round:
            self.remember(scene, disc)
        if self.gauge.would_learn_from(rest.at_mm, scene.t):
            self._reshape(scene, disc, min(disc.outlined, WHOLLY_ROUND))

    def _reshape(self, scene: Scene, disc: Disc, least_outlined: float) -> Disc:
        """Takes the gauge's size, if the rim then shows well enough. A wall or a shadow passes for radius."""
        shape = self.gauge.learn(scene, disc.at_mm, self.radius_mm)
        refitted = fit_disc(scene, shape.at_mm, shape.radius_mm, shape.height_mm)
        if refitted.outlined < least_outlined:
            return disc
        self.radius_mm, self.height_mm = shape.radius_mm, shape.height_mm
        return refitted

    def gauged(self, scene: Scene, rest: Fix) -> Fix:
        """The same rest, measured more finely unless a hand has come over it and spoils the measure."""
        is_touched = self.is_touched(scene, rest.at_mm)
        if is_touched and self.disc_near(scene, rest.at_mm).outlined < PARTLY_ROUND:
            return rest
        fine = self.gauge.measure(scene, rest.at_mm, self.radius_mm)
        if is_touched and dist(fine.at_mm, rest.at_mm) > rest.error_mm:
            return rest
        return replace(rest, at_mm=fine.at_mm, error_mm=fine.error_mm, error_shape=fine.error_shape)

    def disc_near(self, scene: Scene, at_mm: Point) -> Disc:
        return fit_disc(scene, at_mm, self.radius_mm, self.height_mm)

    def fix_where_expected(self, scene: Scene, at_mm: Point) -> Fix:
        """Under a hand, its colour tells the part that shows from a fingertip."""
        touched = self.is_touched(scene, at_mm)
        disc = fit_disc(
            scene, at_mm, self.radius_mm, self.height_mm, self._colour_in(scene) if touched else None
        )
        return self.fix_of(scene, disc, expected=True)

    def fix_of(self, scene: Scene, disc: Disc, expected: bool = False) -> Fix:
        """Where the puck is `expected`, and no fingertip could be taken for it, a part of its rim will do."""
        touched = self.is_touched(scene, disc.at_mm)
        is_round = disc.outlined >= (PARTLY_ROUND if expected and not touched else WHOLLY_ROUND)
        if not is_round and disc.outlined >= ROUND:
            is_round = self.has_the_colour_of(scene, disc)
        odds = ROUND_ODDS if is_round else ROUND_ODDS * max(disc.outlined / ROUND - 0.5, 0)
        return Fix(scene.t, disc.at_mm, disc.error_mm, odds, bool(is_round), touched)

    def rough_fix_of(self, scene: Scene, glimpse: Glimpse) -> Fix:
        at_mm = standing_at(scene, glimpse.shown_mm, self.height_mm)
        odds = GLIMPSE_ODDS * min(glimpse.quality / PERFECT_GLIMPSE, 1)
        if not inside(at_mm, (0, 0, *scene.view.size_mm)):
            odds -= UNLIKELY if scene.is_unclear(glimpse.shown_mm) else UNCLEAR
        elif not glimpse.touched:
            odds -= UNCLEAR * scene.is_unclear(glimpse.shown_mm)
        return Fix(scene.t, at_mm, GLIMPSE_ERROR * self.radius_mm, odds, touched=glimpse.touched)

    def shown_at(self, scene: Scene, at_mm: Point) -> Point:
        return shown_at(scene, at_mm, self.height_mm)

    def is_touched(self, scene: Scene, at_mm: Point) -> bool:
        return is_touched(scene, self.shown_at(scene, at_mm), self.radius_mm)

    def is_bare(self, scene: Scene, at_mm: Point) -> bool:
        """A hand may have the colour of the paper, but not its print."""
        shown_mm = self.shown_at(scene, at_mm)
        if scene.occupied(shown_mm, self.radius_mm / 2) >= BARE:
            return False
        printed = Patch.cut(scene.empty, scene, shown_mm, 2 * self.radius_mm)
        return printed.again_in(scene.picture, scene).contrast > WIPED_OUT * printed.contrast

    def has_left(self, scene: Scene, rest_mm: Point) -> bool:
        """Whether its last rest is bare. A coin of the paper's colour may seem so while it lies there."""
        if not self.is_bare(scene, rest_mm):
            return False
        look = self._look
        if look is None or dist(look.shown_mm, self.shown_at(scene, rest_mm)) > self.radius_mm:
            return True
        now, bare = look.again_in(scene.picture, scene), look.again_in(scene.empty, scene)
        return now.distance(bare) < now.distance(look)

    def is_plainly_bare(self, scene: Scene, at_mm: Point) -> bool:
        """Bare, and not where a pale hand, or a grey coin at the edge of the sun, is drawn as the board."""
        shown_mm = self.shown_at(scene, at_mm)
        is_deserted = scene.still_s(shown_mm, DESERTED_MM) > DESERTED_S and not scene.has_lost_its_print(
            shown_mm
        )
        return (is_deserted or not scene.is_unclear(shown_mm)) and self.is_bare(scene, at_mm)

    def has_stirred(self, scene: Scene, at_mm: Point, since_t: float) -> bool:
        """Whether anything has moved where a puck at that place would show."""
        return scene.t - scene.still_s(self.shown_at(scene, at_mm), self.radius_mm) > since_t + 1e-6


def rim_among(discs: list[Disc]) -> Disc:
    """The inner ring of a button or of a two-metal coin is as round as its rim, and has the same middle.

    A circle that runs along one side of a coin and then along a printed ring has another.
    """
    best = max(discs, key=lambda disc: disc.outlined)
    round_it = (
        disc
        for disc in discs
        if disc.outlined >= max(ROUND, AS_ROUND * best.outlined)
        and dist(disc.at_mm, best.at_mm) < SAME_MIDDLE * best.radius_mm
    )
    return max(round_it, key=lambda disc: disc.radius_mm)
