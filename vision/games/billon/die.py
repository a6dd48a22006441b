"""Reads the die wherever it stops, and tells whether that is news."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import dist, inf
from statistics import median

from referee.board import Piece
from referee.geometry import Box, Point, box_round
from vision.games.billon.explanations import CLEAR_LEAD
from vision.games.billon.first_frame import FirstFrame
from vision.games.billon.newcomers import MEMORY_S, SAME_THING, STANDS_OUT, UNMOVED, Newcomer, Newcomers
from vision.games.billon.patches import Patch
from vision.games.billon.sides import may_be_a_side, top_among
from vision.games.billon.throws import THROWN_LEAD, Absence, Arrival, lead_of_a_throw
from vision.locating import View
from vision.scene import Scene
from vision.sighting import Sighter, Sighting

PREFIX = "die:"
USUAL_SIDE_MM = 16.0
TRY_AFTER_S = {True: (0, 0.15, 0.8), False: (0, 0.35, 1.3)}
TRIES = len(TRY_AFTER_S[True])
"""Reading is costly: a thing is tried this long after it stops, by whether it seemed thrown, and then left
until it moves."""
SLACK_MM = 7.0
"""How far the die may be from its glimpse, which its shadow draws aside: this for each try, and its lean."""
SMOOTH, PLAINER_FACE = 7.0, 0.8
"""Three in four of the things that are no die have less `Patch.texture` than this, and are not worth reading.
A die with faces of one plain colour lowers it, to this share of the texture of any face that was read. A one
has little texture too, so less is asked of a thrown thing at each try."""
LIKE_A_DIE = 0.6
"""The least confidence. A marker, a coloured button or a side of the die reaches about 0.5."""
PLAINLY_A_DIE = 0.645
"""A reading under this is asked about. Of 500 simulated pip dice, nearly all that were read right are above
it, and the misread ones below."""
USUAL_WITHIN, READINGS_KEPT = 0.03, 5
"""Unless it is this near the median of this die's last readings."""
MUCH_WORSE = 0.18
"""A reading that is this far under the one before is asked about too: it may be of print, or of another die.
Fewer than one in 200 right readings of the kit's die are."""
RIVALS_WITHIN, AT_A_HAND_WITHIN = 0.1, 0.3
"""A thing counts if it is at most this much less like a die than the die last was: while that is seen in its
place or the thing may be one of its sides, and else if it is at a hand. A marker between two fingers can look
like pips. Anywhere else, it has to be half as like one."""
MOVED_MM = 5.0
"""Two readings of a die that has not moved agree better than this, even if the camera was knocked."""
SAME_PLACE_MM = 1.5
"""Hardly any throw leaves the die this near to where it lay, and paper that slips goes further."""
SHORTEST_THROW_S, FARTHEST_KNOCK_MM = 0.3, 80.0
"""A die that is knocked by the puck or a sleeve stops sooner than the first, and within the second."""
THROW_S = 3.0
"""From picking the die up until it lies still. One that shows later may have lain hidden meanwhile."""
OWN_SIDES = 1.8
"""In sides of the die: a slanting camera shows its other faces this near its top."""


@dataclass(frozen=True)
class Landing:
    """The die has come to rest anew."""

    sighting: Sighting | None
    """None if it cannot be read, as when it is cocked."""
    at_mm: Point
    lead: float
    """Of a throw over any other way of coming to lie so, as a logarithm of odds."""
    turned: bool
    """It is known to show another face than before."""
    left_t: float
    stop_t: float
    """When it was seen to stop, or sooner if its throw should have been over by then."""
    is_plain: bool = True
    """False if the face may be a side, or fits much worse than this die's faces usually do."""

    @property
    def is_a_throw(self) -> bool:
        return self.lead > THROWN_LEAD


class DieReader:
    def __init__(self, sighter: Sighter, faces: list[Piece], colours: set[str]) -> None:
        self.is_readable = bool(colours)
        """False on a board that knows no die. The players then tap their rolls in."""
        self._sighter = sighter
        self._kinds = sorted(PREFIX + colour for colour in colours)
        sighter.prepare(self._kinds)
        sides_mm = (face.diameter_mm or max(face.size_mm or ()) for face in faces)
        self._side_mm = max(sides_mm, default=USUAL_SIDE_MM)
        self._newcomers = Newcomers(self._side_mm)
        self._smooth = SMOOTH
        self._sureties: deque[float] = deque(maxlen=READINGS_KEPT)
        self._lying: Sighting | None = None
        self._was_plain = False
        """The die as it was last read, and whether that reading was good enough to go by."""
        self._face: Patch | None = None
        self._there_t = -inf
        self._there_view: View | None = None
        """When it was last seen to lie so, and where the board then lay in the picture."""
        self._first: FirstFrame | None = None
        self.taken_t: float | None = None
        """When its place was first seen bare."""
        self._to_read: Newcomer | None = None

    def look(self, scene: Scene, is_puck: Callable[[Point], bool], in_a_hurry: bool) -> None:
        """Chooses a thing for `landing` to read. `in_a_hurry` puts that off."""
        self._to_read = None
        if not self.is_readable:
            return
        self._first = self._first or FirstFrame(scene, self._sighter, self._kinds)
        self._check_place(scene)
        self._newcomers.remember(scene)
        if in_a_hurry:
            return
        is_hidden = self.at_mm and self._face and scene.covered(self._face.shown_mm, 0)
        is_away = not (self.lies_still(scene.t) or (is_hidden and scene.t - self._there_t < SHORTEST_THROW_S))
        due = [
            one
            for one in self._newcomers.at_rest(scene, is_away)
            if one.tries < TRIES
            and scene.t - one.stop_t >= TRY_AFTER_S[one.arrival.seems_thrown][one.tries]
            and self._may_be_news(one, scene.t, is_away)
        ]
        newcomer = max(due, key=lambda one: (self._is_at_its_place(one), one.stands_out), default=None)
        if newcomer and is_puck(newcomer.patch.shown_mm):
            newcomer.tries = TRIES
        else:
            self._to_read = newcomer

    @property
    def stop_t(self) -> float | None:
        """Of the thing that is about to be read."""
        return self._to_read.stop_t if self._to_read else None

    def landing(self, scene: Scene) -> Landing | None:
        """The one that the scene of the last `look` shows, if any."""
        return self._read(scene, self._to_read) if self._to_read else None

    @property
    def at_mm(self) -> Point | None:
        """Where it lies, unless it has been taken."""
        return self._lying.at_mm if self._lying and self.taken_t is None else None

    def lost_t(self, since_t: float = -inf) -> float:
        """When it should have landed, if it has been taken and something like it has flown since then."""
        if self.taken_t is None:
            return inf
        since_t = max(self.taken_t, since_t)
        return max(since_t + THROW_S, self._newcomers.flew_t(since_t))

    def lies_still(self, t: float) -> bool:
        """Whether the frame of that time shows it where it was last read."""
        return self._there_t == t

    def shown_mm(self, t: float) -> Point | None:
        """Where the middle of its outline shows, if it was seen in its place a moment before `t`."""
        if not (self._lying and self._face) or t - self._there_t > MEMORY_S:
            return None
        (x, y), (top_x, top_y) = self._lying.at_mm, self._face.shown_mm
        return (x + top_x) / 2, (y + top_y) / 2

    def forget(self) -> None:
        """However the die lies when it is next seen, that is no roll."""
        self._lying = self._face = self.taken_t = self._first = None

    def _may_be_news(self, newcomer: Newcomer, t: float, is_away: bool) -> bool:
        """Not what lay there before the die left, nor the die itself with a finger or a shadow across it."""
        if newcomer.arrival is Arrival.UNWATCHED:
            return is_away
        if self._is_at_its_place(newcomer) and self.taken_t is None:
            return newcomer.is_new and self._there_t < t
        return (is_away or newcomer.is_new) and newcomer.stop_t > self._there_t - MEMORY_S

    def _is_at_its_place(self, newcomer: Newcomer) -> bool:
        face = self._face
        return face is not None and dist(newcomer.patch.shown_mm, face.shown_mm) < OWN_SIDES * self._side_mm

    def _check_place(self, scene: Scene) -> None:
        face = self._face
        if face is None:
            return
        # The last of a movement may not count as one, so the next frame is compared too.
        may_have_moved = face.stirred_t(scene) >= self._there_t or scene.is_unclear(face.shown_mm)
        if self.taken_t is None and not may_have_moved:
            self._is_there(scene)
            return
        now, bare = face.again_in(scene.picture, scene), face.again_in(scene.empty, scene)
        is_bare = now.distance(bare) < face.distance(bare) / 3
        # No throw ends in the very same pose, so a die that seemed taken was behind a pale hand or in new
        # light. And the print round a white die on white paper keeps its patch alike once it has gone.
        if face.likeness(scene.picture, scene, 1) > (SAME_THING if self.at_mm and not is_bare else UNMOVED):
            self._is_there(scene)
        elif self.at_mm and not scene.covered(face.shown_mm, 0):
            # Off the board, the picture of the empty table may have the die in it.
            self.taken_t = scene.t if is_bare or now.contrast < face.contrast / 4 else None

    def _is_there(self, scene: Scene) -> None:
        self.taken_t, self._there_t, self._there_view = None, scene.t, scene.view

    def _read(self, scene: Scene, newcomer: Newcomer) -> Landing | None:
        newcomer.tries += 1
        view, patch = scene.view, newcomer.patch
        may_be_a_plain_die = self._face is None and newcomer.tries == TRIES
        smooth = self._smooth / (newcomer.tries if newcomer.arrival.seems_thrown else 1)
        if patch.again_in(scene.picture, scene).texture < smooth and not may_be_a_plain_die:
            return None
        x, y = view.to_mm(view.to_px(patch.shown_mm), self._side_mm / 2).tolist()
        slack_mm = SLACK_MM * newcomer.tries + dist((x, y), patch.shown_mm)
        faces_in = partial(self._faces_in, scene, newcomer, (x, y))
        if top := top_among(faces_in, box_round((x, y), slack_mm), view):
            newcomer.tries = TRIES
            landing = self._landed(scene, top, newcomer)
            return replace(landing, is_plain=False) if landing and may_be_a_side(top, scene) else landing
        if newcomer.tries < TRIES or self.taken_t is None or newcomer.stop_t < self.taken_t:
            return None
        # A fingernail is new too, and so is the place that something has left, but plainer than it was.
        is_a_thing = (
            newcomer.stands_out > STANDS_OUT[False]
            and patch.contrast > patch.again_in(scene.empty, scene).contrast / 2
            and not scene.covered(patch.shown_mm, 0)
        )
        if newcomer.arrival is Arrival.ALONE and is_a_thing and not self._is_at_its_place(newcomer):
            return Landing(None, (x, y), inf, True, self.taken_t, newcomer.stop_t)
        return None

    def _faces_in(self, scene: Scene, newcomer: Newcomer, middle_mm: Point, box_mm: Box) -> list[Sighting]:
        # The players may have changed dice.
        like = self._lying if self._was_plain and newcomer.tries < TRIES else None
        found = self._sighter.within(
            scene.frame.pixels, scene.view, box_mm, self._kinds, scene.lighting, like
        )
        least = self._least_surety(scene, newcomer)
        faces = (one for one in found if one.confidence >= LIKE_A_DIE and _surety(one) >= least)
        return [one for one in faces if self._has_stopped(scene, one, middle_mm)]

    def _has_stopped(self, scene: Scene, face: Sighting, still_mm: Point) -> bool:
        """A search round something that lies still can catch the die as it tumbles past."""
        x, y = scene.view.to_mm(face.at_px).tolist()
        return dist(face.at_mm, still_mm) < self._side_mm or scene.still_s((x, y), 0) > 0

    def _least_surety(self, scene: Scene, newcomer: Newcomer) -> float:
        last = _surety(self._lying) if self._lying else LIKE_A_DIE
        if self.lies_still(scene.t) or (self.taken_t is None and self._is_at_its_place(newcomer)):
            return last - RIVALS_WITHIN
        return last - AT_A_HAND_WITHIN if scene.covered(newcomer.patch.shown_mm, 0) else last / 2

    def _least_plain(self) -> float:
        if not self._sureties:
            return PLAINLY_A_DIE
        usual, last = median(self._sureties), self._sureties[-1]
        return max(min(PLAINLY_A_DIE, usual - USUAL_WITHIN), last - MUCH_WORSE)

    def _absence(self, scene: Scene, sighting: Sighting, newcomer: Newcomer) -> Absence:
        before, face, view = self._lying, self._face, self._there_view
        if not (before and face and view):
            has_come_since = self._first is not None and newcomer.stop_t > self._first.t + MEMORY_S
            return Absence.AWAY if newcomer.is_new else Absence.SHIFTED if has_come_since else Absence.STIRRED
        on_the_board_mm = dist(sighting.at_mm, before.at_mm)
        on_the_table_mm = dist(sighting.at_px, view.to_px(face.shown_mm)) / scene.view.px_per_mm
        # Where only one of the two distances has grown, it is the board or the camera that has moved.
        way_mm = min(on_the_board_mm, on_the_table_mm)
        if way_mm > FARTHEST_KNOCK_MM:
            return Absence.AWAY
        if newcomer.stop_t - self._there_t < SHORTEST_THROW_S:
            return Absence.STIRRED
        if way_mm > MOVED_MM:
            is_hidden = self.taken_t is None and scene.covered(face.shown_mm, 0)
            may_be_its_side = self._is_at_its_place(newcomer) and (is_hidden or self.lies_still(scene.t))
            return Absence.AWAY if newcomer.is_new and not may_be_its_side else Absence.SHIFTED
        # Either of those, or a doubtful light, makes the place of a die that has not moved seem bare.
        may_seem_bare = abs(on_the_board_mm - on_the_table_mm) > SAME_PLACE_MM or (
            way_mm < SAME_PLACE_MM
            and sighting.kind == before.kind
            and scene.is_unclear(newcomer.patch.shown_mm)
        )
        came_back = newcomer.is_new and self.taken_t is not None and not may_seem_bare
        return Absence.BACK if came_back else Absence.STIRRED

    def _landed(self, scene: Scene, sighting: Sighting, newcomer: Newcomer) -> Landing | None:
        """Takes the die to lie so. That is news if it has turned, or may have been thrown."""
        turned, left_t = sighting.kind != self._lying.kind if self._lying else None, self._there_t
        absence = self._absence(scene, sighting, newcomer)
        if not self._lying and self._first and self._first.shows(sighting, MOVED_MM):
            absence, turned = Absence.STIRRED, False
        lead = lead_of_a_throw(newcomer.arrival, absence, turned)
        stop_t = newcomer.stop_t if lead > THROWN_LEAD else min(newcomer.stop_t, self.lost_t())
        self._was_plain = _surety(sighting) > self._least_plain()
        self._sureties.append(_surety(sighting))
        self._side_mm = self._newcomers.side_mm = max(sighting.size_mm)
        self._lying = sighting
        self._is_there(scene)
        x, y = scene.view.to_mm(sighting.at_px).tolist()
        self._face = Patch.cut(scene.picture, scene, (x, y), self._side_mm)
        self._smooth = min(self._smooth, PLAINER_FACE * self._face.texture)
        if not turned and lead < -CLEAR_LEAD:
            return None
        return Landing(sighting, sighting.at_mm, lead, bool(turned), left_t, stop_t, self._was_plain)


def _surety(face: Sighting) -> float:
    """Its confidence, unless its misfit is much the same for another face.

    A pale nail on a dark finger has a confidence of up to 0.82 as a square, but is nearly as like a heart.
    Blur or glare lower a true face's confidence as far, and leave it well ahead of the other faces.
    """
    return 1 - (1 - face.confidence) / max(face.margin, 1 - face.confidence, 1e-6)
