"""Looks for a puck that has left its place, and tells when it has come to rest."""

from collections import deque
from dataclasses import replace
from math import dist

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.glimpses import find_glimpses, stirred_cells
from vision.games.billon.puck import PARTLY_ROUND, PLAIN_ODDS, UNLIKELY, Puck
from vision.games.billon.smears import SmearSearch
from vision.games.billon.trail import FOLLOWED_S, SLOW_MM_S, Fix, Trail
from vision.locating.view import Array
from vision.scene import Scene
from vision.scene.grid import Cells

REST_S, REST_MM = 0.065, 1.0
"""A puck that stays within this distance for this long is at rest: friction stops a slower one in 0.1 mm."""
RECHECK_S = 0.5
"""How often a place is looked at again although nothing seems to have moved there."""
MISTAKEN_S = 1.5
"""For this long, something else may have passed for the puck at its place: a fingertip has half its rim."""
SLOWING = 0.8
"""The share of its last step that a sliding puck is expected to make in the next."""
BESIDE_THE_DIE_MM = 15.0
"""Whatever shows nearer than this to the middle of the die is the die."""
CLOSE_LOOKS = 2
"""In each frame. They are what costs time."""
WORTH_A_LOOK = 1.0
"""The odds that a glimpse needs for one. Being near the last fix adds up to `NEARNESS`."""
NEARNESS = 2.0
GLIMPSES_KEPT = 32
"""Those of a third of a second, in which the same false one comes up again."""


class PuckSearch:
    def __init__(self, puck: Puck, backdrop: Array, start: Fix) -> None:
        """`backdrop` is the table as it was, with its strays but without the puck."""
        self.rest: Fix | None = None
        """Where the puck has come to rest, with the time from which it was seen there."""
        self.round_t = start.t
        """When its rim was last seen. That of a disc that has been passed over does not count."""
        self._puck, self._backdrop, self._start = puck, backdrop, start
        self._left_t = self._searched_t = self._rechecked_t = start.t
        """The first is the earliest time at which it may have left."""
        self._track = [start]
        """The latest plain fixes."""
        self._stay: list[Fix] = []
        """The latest round fixes, for as long as they have kept to one place."""
        self._elsewhere_t = start.t
        """When the rim last showed in another place than that."""
        self._not_round: list[Fix] = []
        self._glimpsed: deque[Fix] = deque(maxlen=GLIMPSES_KEPT)
        """The latest fixes that showed no whole rim."""
        self._expected_mm: Point | None = None
        self._looks_along = 0
        self._smears = SmearSearch()

    @property
    def last(self) -> Fix:
        return self._track[-1]

    def has_just_seen_it_away(self, t: float) -> bool:
        """Whether the last plain fix is fresh, and further from where the puck lay than it could err."""
        is_away = dist(self.last.at_mm, self._start.at_mm) > REST_MM + self.last.error_mm
        return is_away and t - self.last.t < FOLLOWED_S

    def fixes(self, scene: Scene, die_mm: Point | None) -> list[Fix]:
        """What may be the puck in this frame, best first."""
        if scene.is_new:
            self._backdrop = scene.empty
        fixes = self._followed(scene, die_mm) or self._anywhere(scene, die_mm)
        fixes = [fix for fix in fixes if not (die_mm and dist(fix.at_mm, die_mm) < BESIDE_THE_DIE_MM)]
        if fixes and fixes[0].odds >= PLAIN_ODDS:
            self._track = [self.last, fixes[0]]
        if is_round := bool(fixes) and fixes[0].round:
            self._note_round(scene, fixes[0])
        self.rest = self._rest(scene) if is_round or self._was_covered_as_it_lay(scene) else None
        return fixes[:3]

    def look_for_smears(self, trail: Trail) -> None:
        self._smears.go_on(trail, self._backdrop)

    def pass_over(self, disc: Fix) -> None:
        """Looks elsewhere until the next recheck: this disc may not be the puck."""
        self._not_round.append(replace(disc, t=self._stay[-1].t))
        self._track, self._stay, self.rest, self.round_t = [self._start], [], None, self._elsewhere_t
        self._rechecked_t = self._searched_t = self._not_round[-1].t

    def look_along(self, scene: Scene, ends_mm: list[Point]) -> bool:
        """Looks where a slide may have ended, which finds a puck that is faint or half under a hand."""
        last, puck = self.last, self._puck
        farthest_mm = max(ends_mm, key=lambda end: dist(end, last.at_mm))
        count = int(dist(farthest_mm, last.at_mm) / (puck.radius_mm / 2)) + 2
        places = [(x, y) for x, y in np.linspace(last.at_mm, farthest_mm, count).tolist()]
        places = [at_mm for at_mm in places if not puck.is_plainly_bare(scene, at_mm)] or ends_mm[:1]
        places.sort(key=lambda at_mm: dist(at_mm, ends_mm[0]))
        for _ in range(min(2 * CLOSE_LOOKS, len(places))):
            fix = puck.fix_where_expected(scene, places[self._looks_along % len(places)])
            self._looks_along += 1
            if fix.round:
                self._track, self._expected_mm = [fix, fix], fix.at_mm
                self._note_round(scene, fix)
                return True
        return False

    def _note_round(self, scene: Scene, fix: Fix) -> None:
        """The fixes of a resting puck can differ, as its top and its wall pass for its rim by turns.

        And a hand that passes over it hides its rim in some frames, and a part of it in others.
        """
        is_still = not self._puck.has_stirred(scene, fix.at_mm, self.round_t)
        stay, within_mm = self._stay, REST_MM + fix.error_mm * max(is_still, fix.touched / 2)
        goes_on = stay and dist(fix.at_mm, stay[0].at_mm) < within_mm and fix.t - self.round_t < RECHECK_S
        self._elsewhere_t = self._elsewhere_t if goes_on else self.round_t
        self._stay, self.round_t = [stay[0], *stay[1:][-3:], fix] if goes_on else [fix], fix.t

    def _was_covered_as_it_lay(self, scene: Scene) -> bool:
        """A hand that chases the puck may hide it before it has been seen to rest for long."""
        stay = self._stay
        if not (stay and stay[-1] is self.last and scene.t - self.last.t < FOLLOWED_S):
            return False
        is_still = stay[-1].t - stay[0].t > REST_S / 2 and dist(stay[0].at_mm, stay[-1].at_mm) < REST_MM / 2
        return is_still and scene.covered(self._puck.shown_at(scene, self.last.at_mm), 0)

    def _rest(self, scene: Scene) -> Fix | None:
        """The observer passes over the first frames in which nothing moves, so one fix may be enough."""
        stay = self._stay
        still_s = scene.still_s(self._puck.shown_at(scene, stay[-1].at_mm), self._puck.radius_mm)
        since_t = min(stay[0].t, max(scene.t - min(still_s, FOLLOWED_S), self._elsewhere_t))
        if scene.t - since_t < REST_S:
            return None
        x, y = np.mean([fix.at_mm for fix in stay[1:] or stay], axis=0).tolist()
        return replace(stay[-1], t=since_t, at_mm=(x, y), error_mm=min(fix.error_mm for fix in stay))

    def _followed(self, scene: Scene, die_mm: Point | None) -> list[Fix]:
        """The puck where it was heading: by its rim if it is slow, else by a glimpse."""
        if len(self._track) < 2 or scene.t - self.last.t > 2 * FOLLOWED_S:
            return []
        puck, (before, last) = self._puck, self._track
        if scene.t - before.t > 2 * FOLLOWED_S:
            before = last  # It has just been found again, and its heading is not known.
        ahead = SLOWING * (scene.t - last.t) / max(last.t - before.t, 1e-3)
        x, y = (now + ahead * (now - then) for then, now in zip(before.at_mm, last.at_mm, strict=True))
        if _speed_mm_s(before, last) < SLOW_MM_S:
            if self._expected_mm and dist(self._expected_mm, (x, y)) < 2 * REST_MM:
                fix = puck.fix_where_expected(scene, (x, y))
            else:
                fix = puck.fix_of(scene, puck.disc_near(scene, (x, y)))
            return [fix] if fix.round else []
        cells = scene.grid.around((x, y), puck.radius_mm + dist((x, y), last.at_mm))
        return [fix for fix in self._among(scene, cells, die_mm) if fix.odds >= PLAIN_ODDS]

    def _anywhere(self, scene: Scene, die_mm: Point | None) -> list[Fix]:
        """Where something has just moved; and now and then, wherever anything has since the puck left."""
        since_t, self._searched_t = self._searched_t - REST_S, scene.t
        if scene.t - self._rechecked_t > RECHECK_S:
            self._left_t = since_t = self._start.t - MISTAKEN_S
            self._rechecked_t = scene.t
            self._not_round = [fix for fix in self._not_round if fix.odds < PLAIN_ODDS]
            # The puck may have got into the backdrop, or a hand that would mask it.
            lay_there = cv2.copyTo(scene.differs, (scene.moved_t <= since_t).view(np.uint8))
            self._backdrop = cv2.copyTo(self._backdrop, lay_there, scene.empty.copy())
        return self._among(scene, stirred_cells(scene, scene.differs, since_t), die_mm)

    def _among(self, scene: Scene, cells: Cells, die_mm: Point | None) -> list[Fix]:
        """A fix for each glimpse in these cells, best first. The likeliest are judged by their rims."""
        puck, last = self._puck, self.last
        self._not_round = [fix for fix in self._not_round if not puck.has_stirred(scene, fix.at_mm, fix.t)]
        rough = [
            puck.rough_fix_of(scene, glimpse)
            for glimpse in find_glimpses(scene, self._backdrop, cells, puck.radius_mm)
            if not (die_mm and dist(glimpse.shown_mm, die_mm) < BESIDE_THE_DIE_MM)
            and all(dist(glimpse.shown_mm, other.at_mm) > puck.radius_mm / 2 for other in self._not_round)
            and puck.has_stirred(scene, glimpse.shown_mm, self._left_t)
        ]

        def promise(fix: Fix) -> float:
            return fix.odds + NEARNESS / (1 + (dist(fix.at_mm, last.at_mm) / (3 * puck.radius_mm)) ** 2)

        fixes = sorted(rough, key=promise, reverse=True)
        for n, fix in enumerate(fixes[:CLOSE_LOOKS]):
            if promise(fix) < WORTH_A_LOOK or self._is_flying(fix):
                break
            disc = puck.disc_near(scene, fix.at_mm)
            close = puck.fix_of(scene, disc)
            fix = replace(fix, rimless=disc.outlined < PARTLY_ROUND)
            fixes[n] = fix if fix.rimless or close.odds <= fix.odds else close
            if close.round:
                break
            if fix.rimless and not puck.has_stirred(scene, fix.at_mm, scene.t - 1e-3):
                fixes[n] = close  # It is still, so blur is no excuse.
            self._not_round.append(fix)
        fixes = sorted((self._discounted(fix) for fix in fixes), key=lambda fix: -fix.odds)
        self._glimpsed.extend(fix for fix in fixes[:3] if not fix.round)
        return fixes

    def _discounted(self, fix: Fix) -> Fix:
        """A puck that is slow enough to show twice in one place would show its rim, unless a hand hid it."""
        if fix.round or fix.touched:
            return fix
        earlier = (one for one in self._glimpsed if fix.t - one.t > REST_S)
        is_unlikely = fix.rimless or any(dist(one.at_mm, fix.at_mm) < 2 * fix.error_mm for one in earlier)
        return replace(fix, odds=fix.odds - UNLIKELY) if is_unlikely else fix

    def _is_flying(self, fix: Fix) -> bool:
        is_plain = fix.odds >= PLAIN_ODDS and not fix.touched
        return is_plain and fix.t - self.last.t < FOLLOWED_S and _speed_mm_s(self.last, fix) > SLOW_MM_S


def _speed_mm_s(earlier: Fix, later: Fix) -> float:
    return dist(earlier.at_mm, later.at_mm) / (later.t - earlier.t) if later.t > earlier.t else 0
