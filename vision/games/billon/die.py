"""Reads the die wherever it stops, and tells whether that is news."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import dist, inf

from referee.board import Piece
from referee.geometry import Box, Point, box_round
from vision.games.billon.explanations import CLEAR_LEAD
from vision.games.billon.first_frame import FirstFrame
from vision.games.billon.lying_die import MOVED_MM, SHORTEST_THROW_S, LyingDie
from vision.games.billon.newcomers import MEMORY_S, STANDS_OUT, Newcomer, Newcomers
from vision.games.billon.sides import may_be_a_side, top_among
from vision.games.billon.sureties import LIKE_A_DIE, USUAL_SURETY, Sureties, surety
from vision.games.billon.throws import THROWN_LEAD, Absence, Arrival, lead_of_a_throw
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
RIVALS_WITHIN, AT_A_HAND_WITHIN = 0.1, 0.3
"""A thing counts if it is at most this much less like a die than the die last was: while that is seen in its
place or the thing may be one of its sides, and else if it is at a hand. A marker between two fingers can look
like pips. Anywhere else, it has to be half as like one."""
THROW_S = 3.0
"""From picking the die up until it lies still. One that shows later may have lain hidden meanwhile."""
FIDDLING_S = 1.5
"""One that comes out from a hand this much later still may have been turned there, and is asked about."""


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
    is_face_sure: bool = True
    """False if the face may be a side, may have been turned up by hand, or fits worse than usual."""

    @property
    def is_a_throw(self) -> bool:
        return self.lead > THROWN_LEAD


class DieReader:
    def __init__(self, sighter: Sighter, faces: list[Piece], colours: set[str]) -> None:
        self._is_readable = bool(colours)
        """False on a board that knows no die. The players then tap their rolls in."""
        self._sighter = sighter
        self._kinds = sorted(PREFIX + colour for colour in colours)
        sighter.prepare(self._kinds)
        sides_mm = (face.diameter_mm or max(face.size_mm or ()) for face in faces)
        self._side_mm = max(sides_mm, default=USUAL_SIDE_MM)
        self._newcomers = Newcomers(self._side_mm)
        self._smooth = SMOOTH
        self._sureties = Sureties()
        self._lying: LyingDie | None = None
        self._first: FirstFrame | None = None
        self._to_read: Newcomer | None = None

    def look(self, scene: Scene, is_puck: Callable[[Point], bool], in_a_hurry: bool) -> None:
        """Chooses a thing for `landing` to read. `in_a_hurry` puts that off."""
        self._to_read = None
        if not self._is_readable:
            return
        self._first = self._first or FirstFrame(scene, self._sighter, self._kinds)
        if lying := self._lying:
            lying.check(scene)
        self._newcomers.remember(scene)
        if in_a_hurry:
            return
        is_away = not (lying and lying.fits_well) or lying.may_have_been_thrown(scene)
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
        return self._lying.sighting.at_mm if self._lying and self.taken_t is None else None

    @property
    def taken_t(self) -> float | None:
        """When its place was first seen bare."""
        return self._lying.taken_t if self._lying else None

    @property
    def _there_t(self) -> float:
        return self._lying.there_t if self._lying else -inf

    def lost_t(self, since_t: float = -inf) -> float:
        """When it should have landed, if it has been taken and something like it has flown since then."""
        if self.taken_t is None:
            return inf
        since_t = max(self.taken_t, since_t)
        return max(since_t + THROW_S, self._newcomers.flew_t(since_t))

    def may_be_rolling(self, t: float) -> bool:
        """Not until there has been time to pick it up and throw it."""
        return self._is_readable and t - self._there_t > SHORTEST_THROW_S

    def _lies_still(self, t: float) -> bool:
        """Whether the frame of that time shows it where it was last read."""
        return self._there_t == t

    def shown_mm(self, t: float) -> Point | None:
        """Where the middle of its outline shows, if it was seen in its place a moment before `t`."""
        return self._lying.shown_mm if self._lying and t - self._there_t <= MEMORY_S else None

    def forget(self) -> None:
        """However the die lies when it is next seen, that is no roll."""
        self._lying = self._first = None

    def _may_be_news(self, newcomer: Newcomer, t: float, is_away: bool) -> bool:
        """Not what lay there before the die left, nor the die itself with a finger or a shadow across it."""
        if newcomer.arrival is Arrival.UNWATCHED:
            return is_away
        if self._is_at_its_place(newcomer) and self.taken_t is None:
            return newcomer.is_new and self._there_t < t
        return (is_away or newcomer.is_new) and newcomer.stop_t > self._there_t - MEMORY_S

    def _is_at_its_place(self, newcomer: Newcomer) -> bool:
        return self._lying is not None and self._lying.is_beside(newcomer)

    def _read(self, scene: Scene, newcomer: Newcomer) -> Landing | None:
        newcomer.tries += 1
        view, patch = scene.view, newcomer.patch
        if self._is_too_smooth(scene, newcomer):
            return None
        x, y = view.to_mm(view.to_px(patch.shown_mm), self._side_mm / 2).tolist()
        slack_mm = SLACK_MM * newcomer.tries + dist((x, y), patch.shown_mm)
        faces_in = partial(self._faces_in, scene, newcomer, (x, y))
        if top := top_among(faces_in, box_round((x, y), slack_mm), view):
            newcomer.tries = TRIES
            return self._landed(scene, top, newcomer)
        if newcomer.tries < TRIES or self.taken_t is None or newcomer.stop_t < self.taken_t:
            return None
        # A fingernail is new too, and so is the place that something has left, but plainer than it was.
        is_a_thing = (
            newcomer.stands_out > STANDS_OUT[False]
            and patch.contrast > patch.again_in(scene.empty, scene).contrast / 2
            and not scene.covered(patch.shown_mm, 0)
        )
        # The edge of a sunbeam comes to rest alone too, and may do so while the die is being shaken.
        was_thrown = newcomer.arrival is Arrival.ALONE and self._newcomers.is_the_last_to_fly(newcomer)
        if was_thrown and is_a_thing and not self._is_at_its_place(newcomer):
            return Landing(None, (x, y), inf, True, self.taken_t, newcomer.stop_t)
        return None

    def _is_too_smooth(self, scene: Scene, newcomer: Newcomer) -> bool:
        """A hand that steadies the board comes to rest alone too, but was not seen on its way."""
        if self._lying is None and newcomer.tries == TRIES:
            return False  # The die may have faces of one plain colour.
        is_free = newcomer.has_flown or not scene.covered(newcomer.patch.shown_mm, 0)
        smooth = self._smooth / (newcomer.tries if is_free and newcomer.arrival.seems_thrown else 1)
        return newcomer.patch.again_in(scene.picture, scene).texture < smooth

    def _faces_in(self, scene: Scene, newcomer: Newcomer, middle_mm: Point, box_mm: Box) -> list[Sighting]:
        # The players may have changed dice.
        like = (
            self._lying.sighting if self._lying and self._lying.fits_well and newcomer.tries < TRIES else None
        )
        found = self._sighter.within(
            scene.frame.pixels, scene.view, box_mm, self._kinds, scene.lighting, like
        )
        least = self._least_surety(scene, newcomer)
        faces = (one for one in found if one.confidence >= LIKE_A_DIE and surety(one) >= least)
        return [one for one in faces if self._has_stopped(scene, one, middle_mm)]

    def _has_stopped(self, scene: Scene, face: Sighting, still_mm: Point) -> bool:
        """A search round something that lies still can catch the die as it tumbles past."""
        x, y = scene.view.to_mm(face.at_px).tolist()
        return dist(face.at_mm, still_mm) < self._side_mm or scene.still_s((x, y), 0) > 0

    def _least_surety(self, scene: Scene, newcomer: Newcomer) -> float:
        unknown = USUAL_SURETY if newcomer.tries < TRIES else LIKE_A_DIE
        last = surety(self._lying.sighting) if self._lying else unknown
        if self._lies_still(scene.t) or (self.taken_t is None and self._is_at_its_place(newcomer)):
            return last - RIVALS_WITHIN
        return last - AT_A_HAND_WITHIN if scene.covered(newcomer.patch.shown_mm, 0) else last / 2

    def _landed(self, scene: Scene, sighting: Sighting, newcomer: Newcomer) -> Landing | None:
        """Takes the die to lie so. That is news if it has turned, or may have been thrown."""
        (absence, turned), left_t = self._history(scene, sighting, newcomer), self._there_t
        lead = lead_of_a_throw(newcomer.arrival, absence, turned)
        stop_t = newcomer.stop_t if lead > THROWN_LEAD else min(newcomer.stop_t, self.lost_t())
        may_be_turned = not newcomer.arrival.seems_thrown and self._away_s(newcomer) > THROW_S + FIDDLING_S
        fits_well = self._sureties.fits_well(sighting, newcomer.is_surely_thrown)
        self._lying = lying = LyingDie(scene, sighting, fits_well)
        self._sureties.add(sighting)
        self._side_mm = self._newcomers.side_mm = lying.top.side_mm
        self._smooth = min(self._smooth, PLAINER_FACE * lying.top.texture)
        if not turned and lead < -CLEAR_LEAD:
            return None
        is_face_sure = fits_well and not (may_be_turned or may_be_a_side(sighting, scene))
        return Landing(sighting, sighting.at_mm, lead, bool(turned), left_t, stop_t, is_face_sure)

    def _away_s(self, newcomer: Newcomer) -> float:
        return 0 if self.taken_t is None else newcomer.stop_t - self.taken_t

    def _history(self, scene: Scene, sighting: Sighting, newcomer: Newcomer) -> tuple[Absence, bool | None]:
        """How surely the die has been away, and whether it shows another face, if that is known."""
        if lying := self._lying:
            return lying.absence_before(scene, sighting, newcomer), sighting.kind != lying.sighting.kind
        assert self._first
        if self._first.shows(sighting, MOVED_MM):
            return Absence.STIRRED, False
        if newcomer.is_new:
            return Absence.AWAY, None
        return Absence.SHIFTED if newcomer.stop_t > self._first.t + MEMORY_S else Absence.STIRRED, None
