"""Looks for a puck that has left its place, and tells when it has come to rest."""

from dataclasses import replace
from math import dist

import numpy as np

from referee.geometry import Point
from vision.games.billon.glimpses import find_glimpses, stirred_cells
from vision.games.billon.puck import GLIMPSE_ODDS, PARTLY_ROUND, Puck
from vision.games.billon.trail import Fix
from vision.locating.view import Array
from vision.scene import Scene

REST_S = 0.07
REST_MM = 1.0
"""A puck that stays within this distance for this long is at rest: friction stops a slower one in 0.1 mm."""
LINGER_S = 0.25
"""For how long a place that has stopped moving is still searched."""
FOLLOWED_S = 0.15
"""Two frames of the slowest camera. An older fix says little of where the puck is now."""
PLAIN_ODDS = 0.7 * GLIMPSE_ODDS
"""A fix this good is followed, and nothing else is looked at meanwhile."""
BESIDE_THE_DIE_MM = 15.0
"""Whatever shows nearer than this to the middle of the die is the die."""
CLOSE_LOOKS = 2
"""In each frame. They are what costs time."""
SLOW_MM_S = 330.0
"""A faster puck is blurred and cannot be about to stop, so its rim is not worth a look."""


class Search:
    def __init__(self, puck: Puck, backdrop: Array, start: Fix) -> None:
        """`backdrop` is the table as it was, with its strays but without the puck."""
        self.backdrop = backdrop
        self.rest: Fix | None = None
        """Where the puck has come to rest, with the time from which it was seen there."""
        self._puck, self._left_t = puck, start.t
        self._track: list[Fix] = [start]
        """The latest plain fixes."""
        self._stay: list[Fix] = []
        """The latest round fixes, for as long as they have kept to one place."""
        self._looked_at: list[Fix] = []
        self._expected_mm: Point | None = None
        self._looks_along = 0

    def _rest(self, scene: Scene) -> Fix | None:
        stay = self._stay
        if not stay:
            return None
        still_s = scene.still_s(self._puck.shown_at(scene, stay[-1].at_mm), self._puck.radius_mm)
        since_t = min(stay[0].t, max(scene.t - min(still_s, FOLLOWED_S), self._left_t + 1e-3))
        if scene.t - since_t < REST_S:
            return None
        x, y = np.mean([fix.at_mm for fix in stay[1:] or stay], axis=0).tolist()
        return replace(stay[-1], t=since_t, at_mm=(x, y), error_mm=min(fix.error_mm for fix in stay))

    @property
    def last(self) -> Fix:
        return self._track[-1]

    def fixes(self, scene: Scene, die_mm: Point | None) -> list[Fix]:
        """What may be the puck in this frame, best first."""
        fixes = self._followed(scene)
        if not fixes or fixes[0].odds < PLAIN_ODDS:
            cells = stirred_cells(scene, scene.differs, scene.t - LINGER_S)
            glimpses = find_glimpses(scene, self.backdrop, cells, self._puck.radius_mm)
            glimpses = [
                one for one in glimpses if not die_mm or dist(one.shown_mm, die_mm) > BESIDE_THE_DIE_MM
            ]
            fixes += self._examined(scene, [self._puck.rough_fix_of(scene, one) for one in glimpses])
            fixes.sort(key=lambda fix: -fix.odds)
        best = fixes[0] if fixes else None
        if best and best.odds >= PLAIN_ODDS:
            self._track = [*self._track[-1:], best]
        if not (best and best.round):
            self._stay = []
        elif self._stay and dist(best.at_mm, self._stay[0].at_mm) < REST_MM:
            self._stay = [self._stay[0], *self._stay[1:][-3:], best]
        else:
            self._stay = [best]
        self.rest = self._rest(scene)
        return fixes[:3]

    def look_along(self, scene: Scene, ends_mm: list[Point]) -> None:
        """Looks where a slide may have ended, which finds a puck that is faint or half under a hand."""
        last, puck = self.last, self._puck
        farthest_mm = max(ends_mm, key=lambda end: dist(end, last.at_mm))
        count = int(dist(farthest_mm, last.at_mm) / (0.55 * puck.radius_mm)) + 2
        places = [(x, y) for x, y in np.linspace(last.at_mm, farthest_mm, count).tolist()]
        occupied = [at for at in places if scene.occupied(at, puck.radius_mm / 2) > 0.3] or ends_mm[:1]
        occupied.sort(key=lambda at: dist(at, ends_mm[0]))
        for _ in range(min(CLOSE_LOOKS + 1, len(occupied))):
            fix = puck.fix_where_expected(scene, occupied[self._looks_along % len(occupied)])
            self._looks_along += 1
            if fix.round:
                self._track, self._stay, self._expected_mm = [fix, fix], [fix], fix.at_mm
                return

    def _followed(self, scene: Scene) -> list[Fix]:
        """The puck where it was heading: by its rim if it is slow, else by a glimpse."""
        if len(self._track) < 2 or scene.t - self._track[0].t > 2 * FOLLOWED_S:
            return []
        puck, (before, last) = self._puck, self._track
        speed = _speed_mm_s(before, last)
        ahead = 0.8 * (scene.t - last.t) / max(last.t - before.t, 1e-3)
        x, y = (now + ahead * (now - then) for then, now in zip(before.at_mm, last.at_mm, strict=True))
        if speed < SLOW_MM_S:
            expected = self._expected_mm is not None and dist(self._expected_mm, (x, y)) < 2 * REST_MM
            fix = (
                puck.fix_where_expected(scene, (x, y))
                if expected
                else puck.fix_of(scene, puck.disc_near(scene, (x, y)))
            )
            if fix.round:
                return [fix]
        cells = scene.grid.around((x, y), puck.radius_mm + dist((x, y), last.at_mm))
        glimpses = find_glimpses(scene, self.backdrop, cells, puck.radius_mm)[:1]
        found = self._examined(scene, [puck.rough_fix_of(scene, one) for one in glimpses])
        return [fix for fix in found if fix.odds >= PLAIN_ODDS]

    def _examined(self, scene: Scene, rough: list[Fix]) -> list[Fix]:
        """The same fixes, the likeliest of them judged by their rims."""
        puck, last = self._puck, self.last
        self._looked_at = [fix for fix in self._looked_at if not puck.has_stirred(scene, fix.at_mm, fix.t)]

        def nearness(fix: Fix) -> float:
            return 2 / (1 + (dist(fix.at_mm, last.at_mm) / (3 * puck.radius_mm)) ** 2)

        fixes, looks = [], 0
        for fix in sorted(rough, key=lambda fix: -fix.odds - nearness(fix)):
            if not puck.has_stirred(scene, fix.at_mm, self._left_t):
                continue
            if any(dist(fix.at_mm, other.at_mm) < puck.radius_mm / 2 for other in self._looked_at):
                continue
            if (
                looks < CLOSE_LOOKS
                and not any(one.odds >= PLAIN_ODDS for one in fixes)
                and not self._is_flying(fix)
            ):
                looks += 1
                disc = puck.disc_near(scene, fix.at_mm)
                close = puck.fix_of(scene, disc)
                if not close.round:
                    self._looked_at.append(fix)
                if disc.outlined > PARTLY_ROUND and close.odds > fix.odds:
                    fixes.append(close)
                    continue
            fixes.append(fix)
        return fixes

    def _is_flying(self, fix: Fix) -> bool:
        last = self.last
        if fix.touched or fix.odds < PLAIN_ODDS:
            return False
        return fix.t - last.t < FOLLOWED_S and _speed_mm_s(last, fix) > SLOW_MM_S


def _speed_mm_s(earlier: Fix, later: Fix) -> float:
    return dist(earlier.at_mm, later.at_mm) / (later.t - earlier.t) if later.t > earlier.t else 0
