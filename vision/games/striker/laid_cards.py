"""Follows the cards that lie anywhere on the table, so that each is counted once."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations
from math import dist, inf

from referee.board import Board
from referee.geometry import SIDES, Point, Side, inside
from referee.striker.layout import StrikerLayout
from vision.games.striker.artwork import (
    DetailHistory,
    DetailView,
    Imprint,
    detail_of,
    share_a_place,
    spread_over,
    unlike_anywhere_near,
)
from vision.games.striker.card_odds import EITHER_SIDE, HELD, CardOdds
from vision.games.striker.card_search import NEAR_MM, CardSearch, UnreadPatch
from vision.games.striker.laid_card import AIMS, BACK, Age, CardTiming, LaidCard, is_in_plain_sight
from vision.games.striker.timing import SETTLE_S, TOGETHER_S
from vision.scene import Scene
from vision.sighting import Sighter, Sighting

MOST_KEPT = 24
"""More than both decks and the shot cards. Beyond it, the oldest card is forgotten."""
BORDER_MM = 6.0
"""Left out of a card's imprint, because the edges of all cards are alike."""
BARE = 0.15
"""A card has gone if less than this share of its place shows print that the table lacks. It had about 0.6."""
SLID = 2.0
"""With no hand on it, a card shifts by at most this many measuring errors, as when the table is bumped."""
AGE_COST = 10.0
"""In choosing the pair, a fresher card beats a better placed one. In the units of `card_odds`."""

Pair = dict[Side, LaidCard]


class LaidCards:
    def __init__(self, board: Board, layout: StrikerLayout, sighter: Sighter) -> None:
        pieces = [piece for piece in board.pieces if piece.kind.startswith("card:") and piece.size_mm]
        size_mm = min((piece.size_mm for piece in pieces if piece.size_mm), default=None)
        self._history = DetailHistory()
        kinds = [piece.kind for piece in pieces]
        self._with_decks = {piece.kind for piece in pieces if len(piece.samples) == len(SIDES)}
        self._board_mm = (0, 0, *board.size_mm)
        self._frames_mm = [layout.card_slots_mm[side] for side in SIDES]
        self._odds = CardOdds(layout.card_slots_mm)
        self._search = CardSearch(sighter, kinds, size_mm, self._frames_mm) if size_mm else None
        self.lying: list[LaidCard] = []
        """In the order in which they were found, whether they show or not."""
        self._held: list[LaidCard] = []
        """Read, but not taken for played: a fan's top card, or a card on its way down."""
        self._removed: list[LaidCard] = []
        """Gone since the last cards were counted."""
        self._counted_alone: LaidCard | None = None
        """A card whose partner was entered unseen. If that turns up beside it, it is no new turn."""
        self.frames_seen_t = -inf
        """When no hand was last over either frame."""
        self.lost_t = -inf
        """When a card may last have come and gone without being counted."""
        self.in_vain_t = -inf
        """When a close look last found no card."""
        self.changed_t = -inf
        """When a card last came or went."""

    def update(self, scene: Scene, chips: Iterable[Sighting], may_look_closely: bool) -> bool:
        """Takes in a frame in which these chips show, and tells whether that cost a close look."""
        last = self._history.views[-1] if self._history.views else None
        if not self._search:
            return False
        view = self._history.add(scene)
        self._notice_blindness(scene)
        if last and last.detail is view.detail and not (last.unsettled.any() or self._search.has_prospects):
            for card in self.lying:
                card.seen_t = view.t if card.shown else card.seen_t
            return False
        for card in (*self.lying, *self._held):
            was_shown = card.shown
            self._check(card, view)
            if was_shown and not card.shown:
                self._search.forget(view, card.sighting)
        self._held = [card for card in self._held if card.shown]
        shown = (card.sighting for card in self.lying if card.shown)
        self._search.survey(scene, view, (*shown, *chips), [card.sighting for card in self._held])
        for card in list(self.lying):
            is_bare = not card.shown and card.imprint.share_of(view, self._search.added) < BARE
            if is_bare and not card.hidden and not self._is_under_another(card):
                self._remove(card, view.t)
        found = self._search.look(scene, view) if may_look_closely else None
        self.in_vain_t = view.t if found == [] else self.in_vain_t
        self._held += [self._new_card(sighting, view) for sighting in found or ()]
        for card in list(self._held):
            self._search.ignore_hand_outlines(scene, view)
            # Off the board, a card that has been there all along looks like part of the table.
            is_on_board = inside(card.sighting.at_mm, self._board_mm) and not card.strayed
            is_fresh = is_on_board or not self._search.is_familiar(view, card.imprint)
            if is_fresh and self._odds.held_cost(card.sighting, view, self._search.unexplained) < HELD:
                self._held.remove(card)
                card.may_have_lain_unseen = self._may_have_lain_unseen(scene, card)
                self._take_in(card)
        if self.unreadable:
            self.lost_t = view.t
        return found is not None

    @property
    def in_play(self) -> list[LaidCard]:
        """The cards that have been neither put away nor covered."""
        return [card for card in self.lying if (card.shown or card.hidden) and not card.put_away]

    @property
    def unreadable(self) -> list[UnreadPatch]:
        """What looks like a card, lies free near where cards are played, and could not be read."""
        views = self._history.views
        return [
            patch
            for patch in (self._search.unread if self._search else ())
            if patch.unchanged
            and patch.is_card_like
            and self._odds.distance_mm(patch.at_mm) < NEAR_MM
            and is_in_plain_sight(patch.imprint, views[-1])
        ]

    def cover(self, at_mm: Point) -> bool:
        """Whether a card that shows lies on or against this place."""
        return any(
            card.shown and dist(at_mm, card.sighting.at_mm) < min(card.sighting.size_mm)
            for card in self.lying
        )

    def side_at(self, at_mm: Point) -> Side:
        """Who lays cards nearer to this place."""
        return min(SIDES, key=lambda side: self._odds.distance_mm(at_mm, side))

    def pairs(self) -> list[tuple[float, Pair]]:
        """Each way to take two play cards for home's and away's, with its cost, the likeliest first."""
        cards = [card for card in self.lying if card.is_play_card and (card.shown or card.hidden)]
        latest_t = max((card.shown_t for card in cards), default=0)

        def cost(card: LaidCard, side: Side) -> float:
            staleness = min((latest_t - card.shown_t) / TOGETHER_S, EITHER_SIDE)
            return card.side_costs[side] + staleness + AGE_COST * (Age.NEW - card.age + card.put_away)

        pairs = [dict(zip(SIDES, two, strict=True)) for two in permutations(cards, len(SIDES))]
        possible = [pair for pair in pairs if all(_may_be(card, side) for side, card in pair.items())]
        costs = [(sum(cost(card, side) for side, card in pair.items()), pair) for pair in possible]
        return sorted(costs, key=lambda entry: entry[0])

    def spend(self, pair: Pair | None = None) -> None:
        """All that lies on the table has been counted. `pair` are the cards of a turn."""
        fresh = [card for card in self.lying if card.age == Age.NEW and card.is_play_card]
        self._counted_alone = fresh[0] if len(fresh) == 1 and not pair else None
        for card in self.lying:
            card.age = Age.SPENT
        self._removed = []
        for side, card in (pair or {}).items():
            self._odds.remember(side, card.sighting)
        if pair and self._search:
            self._search.expect_at(self._odds.usual_mm(*SIDES))

    def _notice_blindness(self, scene: Scene) -> None:
        if scene.t - self.frames_seen_t > TOGETHER_S and self.frames_seen_t > -inf:
            self.lost_t = scene.t
        if not any(scene.covered(at_mm, 0) for at_mm in self._frames_mm):
            self.frames_seen_t = scene.t

    def _check(self, card: LaidCard, view: DetailView) -> None:
        was_shown, card.shown = card.shown, card.imprint.shows_in(view)
        if card.shown and card.hidden and card.age <= Age.TOUCHED:
            card.age, card.arrival = Age.TOUCHED, CardTiming(card.seen_t, view.t)
        on_top = (
            was_shown or card.hidden or not any(other.shown and other.overlaps(card) for other in self.lying)
        )
        card.hidden = not card.shown and on_top and not is_in_plain_sight(card.imprint, view)
        card.seen_t = view.t if card.shown else card.seen_t

    def _is_under_another(self, card: LaidCard) -> bool:
        tops = (other for other in self.lying if other.shown or other.hidden)
        return any(share_a_place(top.sighting, card.sighting) for top in tops)

    def _remove(self, card: LaidCard, t: float) -> None:
        self.lying.remove(card)
        self._removed = [*self._removed, card][-MOST_KEPT:]
        self.changed_t = t
        if card.age == Age.NEW:
            self.lost_t = t

    def _new_card(self, sighting: Sighting, view: DetailView) -> LaidCard:
        width_mm, height_mm = (side - 2 * BORDER_MM for side in sighting.size_mm)
        imprint = Imprint(view, spread_over(sighting.at_mm, (width_mm, height_mm), sighting.angle_deg))
        costs = self._odds.side_costs(sighting, sighting.kind in self._with_decks)
        strayed = self._odds.distance_mm(sighting.at_mm) > NEAR_MM
        return LaidCard(sighting, imprint, CardTiming.of(imprint, self._history), view.t, costs, strayed)

    def _may_have_lain_unseen(self, scene: Scene, card: LaidCard) -> bool:
        """As under an arm of the paper's colour, in glare, or face down across the edge of the sun."""
        since_t = card.arrival.absent_t - SETTLE_S
        if scene.burnt_out_t(card.sighting.at_mm, min(card.sighting.size_mm) / 2) >= since_t:
            return True
        then = next((view for view in self._history.views if view.t == card.arrival.absent_t), None)
        if then is None or then.grid is not scene.grid:
            return True
        if any(
            card.imprint.shows_in(view)
            for view in self._history.views
            if then.t - TOGETHER_S < view.t < then.t
        ):
            return True
        if any(old.seen_t >= since_t and old.overlaps(card) for old in (*self.lying, *self._removed)):
            return False
        return card.imprint.share_of(then, unlike_anywhere_near(then.detail, detail_of(scene.empty))) > BARE

    def _take_in(self, card: LaidCard) -> None:
        """Works out whether it is a card that was known before."""
        is_uncleared = any(old.age <= Age.TOUCHED for old in self.in_play)
        known = [
            old for old in (*self.lying, *self._removed) if is_uncleared or self._may_have_become(old, card)
        ]
        if same := next((old for old in known if old.lies_as(card) and card.face in old.faces), None):
            # Even if it seemed to have gone: a plain hand over a card looks like bare table.
            self._forget(same)
            self.lying.append(same.found_again_as(card))
            return
        self.changed_t = card.seen_t
        for old in self.lying:
            if old.overlaps(card) and not old.shown:
                old.hidden = False
        unshown = [old for old in (*self._removed, *self.lying) if not old.shown and _may_be(card, old.side)]
        unshown.sort(key=lambda old: -old.seen_t)
        twin = next((old for old in unshown if old.face == card.face), None)
        back = next((old for old in unshown if old.face == BACK != card.face and old.age == Age.NEW), None)
        has_slid = twin in self.lying and twin and twin.lies_as(card, SLID) and not card.arrival.handled
        partner, self._counted_alone = self._counted_alone, None
        if card.arrival.from_the_start or (partner and partner.shown and partner.side != card.side):
            card.age = Age.TOUCHED
        elif back and self._may_have_become(back, card):
            card.arrival, card.turned_t = replace(card.arrival, absent_t=back.arrival.absent_t), back.seen_t
            self._forget(back)
        elif twin and (has_slid or (twin.age == Age.NEW and self._may_have_become(twin, card))):
            self._forget(twin)
            card = twin.found_again_as(card)
        elif twin and twin.age < Age.NEW:
            self._tell_from_counted(twin, card)
        self.lying = [*self.lying, card][-MOST_KEPT:]
        self._set_aside_unchosen_shots()

    def _set_aside_unchosen_shots(self) -> None:
        """While a player's shot card lies face down, the other two may be laid beside it face up."""
        fresh = [card for card in self.lying if card.age == Age.NEW and card.shown]
        sides = {card.side for card in fresh if card.face == BACK and not card.strayed}
        for card in fresh:
            card.put_away |= card.face in AIMS and card.turned_t is None and card.side in sides

    def _may_have_become(self, old: LaidCard, card: LaidCard) -> bool:
        """Whether the old card may have been turned or moved to give this one: it was not long gone."""
        return old in self.lying or card.arrival.absent_t - old.seen_t < TOGETHER_S

    def _tell_from_counted(self, twin: LaidCard, card: LaidCard) -> None:
        """A card with the face of a counted one that no longer shows: that one moved, or a second one."""
        cleared = twin not in self.lying and not self.in_play
        if card.overlaps(twin):
            is_new = cleared or not self._may_have_become(twin, card)
            card.age, card.put_away = Age.NEW if is_new else Age.SHIFTED, twin.put_away and not is_new
        elif card.face != BACK:
            carried = twin not in self.lying and card.shown_t - twin.seen_t < TOGETHER_S
            card.age = Age.SHIFTED
            card.put_away = carried or card.strayed or not inside(card.sighting.at_mm, self._board_mm)

    def _forget(self, card: LaidCard) -> None:
        (self.lying if card in self.lying else self._removed).remove(card)


def _may_be(card: LaidCard, side: Side) -> bool:
    return card.side_costs[side] - card.side_costs[card.side] <= EITHER_SIDE
