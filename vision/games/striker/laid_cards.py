"""Follows the cards that lie anywhere on the table, so that each is counted once."""

from collections.abc import Collection, Container, Iterable
from dataclasses import replace
from itertools import permutations
from math import dist, inf

from referee.board import Board
from referee.geometry import SIDES, Point, Side, inside
from referee.striker.layout import StrikerLayout
from vision.games.striker.artwork import (
    BARE,
    DetailHistory,
    DetailView,
    Imprint,
    is_in_plain_sight,
    outline_mm,
    paint,
    share_a_place,
    spread_over,
)
from vision.games.striker.card_odds import HELD, CardOdds
from vision.games.striker.card_search import NEAR_MM, CardSearch, UnreadPatch
from vision.games.striker.card_timing import CardTiming
from vision.games.striker.laid_card import AIMS, BACK, Age, LaidCard
from vision.games.striker.odds import DECISIVE, FAIR, STRONG
from vision.games.striker.origins import KnownCards, Way
from vision.games.striker.timing import TOGETHER_S
from vision.scene import Scene
from vision.sighting import Sighter, Sighting

MOST_KEPT = 24
"""More than both decks and the shot cards. Beyond it, the oldest card is forgotten."""
BORDER_MM = 6.0
"""Left out of a card's imprint, because the edges of all cards are alike."""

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
        self.gone: list[LaidCard] = []
        """Gone since the last cards were counted."""
        self._counted_alone: LaidCard | None = None
        """A card whose partner was entered unseen. If that turns up beside it, it is no new turn."""
        self._bare_t = dict.fromkeys(SIDES, inf)
        """Since the last count, each side had laid nothing by this time, not even a card face down."""
        self._watched_since_t = -inf
        self.frames_seen_t = -inf
        """When no hand was last over either frame."""
        self.lost_t = -inf
        """When a card may last have come and gone without being counted."""
        self.in_vain_t = -inf
        """When a close look last found no card."""
        self.came_t = self.went_t = -inf
        """When a card last came, and when one last went."""

    def update(self, scene: Scene, chips: Iterable[Sighting], may_look_closely: bool) -> bool:
        """Takes in a frame in which these chips show, and tells whether that cost a close look."""
        last = self._history.views[-1] if self._history.views else None
        if not self._search:
            return False
        view = self._history.add(scene)
        self._watched_since_t = view.t if scene.is_new else self._watched_since_t
        self._notice_blindness(scene)
        if last and last.detail is view.detail and not (last.unsettled.any() or self._search.has_prospects):
            for card in self.lying:
                card.seen_t = view.t if card.shown else card.seen_t
            self._vouch_for_counted_cards(view)
            return False
        for card in (*self.lying, *self._held):
            was_shown = card.shown
            self._check(card, view)
            if was_shown and not card.shown:
                self._search.forget(view, card.sighting)
        self._vouch_for_counted_cards(view)
        self._held = [card for card in self._held if card.shown]
        shown = (card.sighting for card in self.lying if card.shown)
        self._search.survey(scene, view, (*shown, *chips), [card.sighting for card in self._held])
        for card in list(self.lying):
            is_bare = not card.shown and card.imprint.share_of(view, self._search.added) < BARE
            if is_bare and not card.hidden and not self._is_under_another(card):
                self._remove(card, view.t)
        found = self._search.look(scene, view) if may_look_closely else None
        self.in_vain_t = view.t if found == [] else self.in_vain_t
        self._held += [self._new_card(sighting, scene, view) for sighting in found or ()]
        for card in list(self._held):
            self._search.ignore_hand_outlines(scene, view)
            # Off the board, a card that has been there all along looks like part of the table.
            is_on_board = not (card.is_off_board or card.strayed)
            is_fresh = is_on_board or not self._search.is_familiar(view, card.imprint)
            if is_fresh and self._odds.held_cost(card.sighting, view, self._search.unexplained) < HELD:
                self._held.remove(card)
                self._take_in(card)
        for patch in self.unreadable:
            self.lost_t, self._bare_t[self.side_at(patch.at_mm)] = view.t, -inf
        return found is not None

    @property
    def in_play(self) -> list[LaidCard]:
        return [card for card in self.lying if card.in_play]

    @property
    def uncounted(self) -> list[LaidCard]:
        """The play cards that may have been played since the last count, gone or not, the earliest first."""
        cards = (card for card in (*self.gone, *self.lying) if card.is_play_card and card.age >= Age.SHIFTED)
        return sorted(cards, key=lambda card: card.shown_t)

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

    def pairs(self, cards: Collection[LaidCard] | None = None) -> list[tuple[float, Pair]]:
        """Each way to take two play cards for home's and away's, with its cost, the likeliest first.

        By default, from those that lie on top.
        """
        if cards is None:
            cards = [card for card in self.lying if card.is_play_card and (card.shown or card.hidden)]
        latest_t = max((card.shown_t for card in cards), default=0)

        def cost(card: LaidCard, side: Side) -> float:
            staleness = min((latest_t - card.shown_t) / TOGETHER_S, STRONG)
            # A fresher card beats a better placed one.
            return card.side_costs[side] + staleness + 2 * DECISIVE * (Age.NEW - card.age + card.put_away)

        pairs = [dict(zip(SIDES, two, strict=True)) for two in permutations(cards, len(SIDES))]
        possible = [pair for pair in pairs if all(card.may_be(side) for side, card in pair.items())]
        costs = [(sum(cost(card, side) for side, card in pair.items()), pair) for pair in possible]
        return sorted(costs, key=lambda entry: entry[0])

    def spend(self, pair: Pair | None = None, sparing: Container[LaidCard] = ()) -> None:
        """All that lies on the table has been counted, `sparing` some. `pair` are the cards of a turn."""
        fresh = [card for card in self.lying if card.age == Age.NEW and card.is_play_card]
        self._counted_alone = fresh[0] if len(fresh) == 1 and not pair else None
        for card in self.lying:
            card.age = card.age if card in sparing else Age.SPENT
        self.gone, self._bare_t = [], dict.fromkeys(SIDES, inf)
        for side, card in (pair or {}).items():
            self._odds.remember(side, card.sighting)
        if pair and self._search:
            self._search.expect_at(self._odds.usual_mm(*SIDES))

    def _notice_blindness(self, scene: Scene) -> None:
        """A card may be laid or turned unseen while a frame or an uncounted card is hidden."""
        seen_t = (self.frames_seen_t, *(card.seen_t for card in self.in_play if card.age == Age.NEW))
        if any(-inf < t < scene.t - TOGETHER_S for t in seen_t):
            self.lost_t = scene.t
        if not any(scene.covered(at_mm, 0) for at_mm in self._frames_mm):
            self.frames_seen_t = scene.t

    def _vouch_for_counted_cards(self, view: DetailView) -> None:
        """Where a counted card shows, no new one lies."""
        for card in self.lying:
            if card.shown and card.age <= Age.TOUCHED:
                for mask in (view.things, view.unclear):
                    paint(mask, view.grid, card.sighting, 0)

    def _check(self, card: LaidCard, view: DetailView) -> None:
        was_shown, card.shown = card.shown, card.imprint.shows_in(view)
        if card.shown and card.hidden and card.age <= Age.TOUCHED:
            card.age, card.arrival = Age.TOUCHED, CardTiming.between(card.seen_t, view.t)
        on_top = (
            was_shown or card.hidden or not any(other.shown and other.overlaps(card) for other in self.lying)
        )
        is_unbroken = was_shown or card.hidden_t == self._history.views[-2].t
        card.hidden = not card.shown and on_top and not is_in_plain_sight(card.imprint, view)
        card.is_buried &= not card.shown
        card.seen_t = view.t if card.shown else card.seen_t
        card.hidden_t = view.t if card.hidden and is_unbroken else card.hidden_t

    def _is_under_another(self, card: LaidCard) -> bool:
        tops = (other for other in self.lying if other.shown or other.hidden)
        return any(share_a_place(top.sighting, card.sighting) for top in tops)

    def _remove(self, card: LaidCard, t: float) -> None:
        self.lying.remove(card)
        self.gone = [*self.gone, card][-MOST_KEPT:]
        self.went_t = t
        if card.age >= Age.SHIFTED:
            self.lost_t = t

    def _new_card(self, sighting: Sighting, scene: Scene, view: DetailView) -> LaidCard:
        width_mm, height_mm = (side - 2 * BORDER_MM for side in sighting.size_mm)
        imprint = Imprint(view, spread_over(sighting.at_mm, (width_mm, height_mm), sighting.angle_deg))
        return LaidCard(
            sighting,
            imprint,
            CardTiming.of(imprint, self._history, scene.burnt_out_t(sighting.at_mm, width_mm / 2)),
            seen_t=view.t,
            side_costs=self._odds.side_costs(sighting, sighting.kind in self._with_decks),
            strayed=self._odds.distance_mm(sighting.at_mm) > NEAR_MM,
            is_off_board=not inside(sighting.at_mm, self._board_mm),
            pictured_px=scene.view.to_px(outline_mm(sighting)),
        )

    def _take_in(self, card: LaidCard) -> None:
        known = KnownCards(self.lying, self.gone, self._watched_since_t, self._counted_alone)
        origin = known.origin_of(card)
        old = origin.old
        if origin.way != Way.STAYED:
            self.came_t, self._counted_alone = card.seen_t, None
            for under in self.lying:
                under.hidden &= not under.overlaps(card)
                under.is_buried |= under.face != card.face and share_a_place(under.sighting, card.sighting)
        if old and (origin.way == Way.STAYED or old.age == Age.NEW):
            (self.lying if old in self.lying else self.gone).remove(old)
        if origin.way == Way.UNNOTICED:
            card.age = Age.TOUCHED
        elif old and origin.way == Way.TURNED:
            card.arrival, card.turned_t = card.arrival.turned_from(old.arrival), old.seen_t
        elif old and origin.way == Way.MOVED and old.age < Age.NEW:
            card.age, card.moved_margin = Age.SHIFTED, origin.margin
            card.put_away = origin.margin > FAIR or (old.put_away and card.overlaps(old))
        elif old:
            card = old.found_again_as(card)
        if self._search and origin.way == Way.PLAYED:
            self._search.expect_another()
        if card.age >= Age.SHIFTED:
            # Whatever that player laid earlier may have been this card: face down, unread or misread.
            self._bare_t[card.side] = min(self._bare_t[card.side], card.arrival.bare_t)
            card.arrival = replace(card.arrival, bare_t=self._bare_t[card.side])
        self.lying = [*self.lying, card][-MOST_KEPT:]
        self._set_aside_unchosen_shots()

    def _set_aside_unchosen_shots(self) -> None:
        """While a player's shot card lies face down, the other two may be laid beside it face up."""
        fresh = [card for card in self.lying if card.age == Age.NEW and card.shown]
        sides = {card.side for card in fresh if card.face == BACK and not card.strayed}
        for card in fresh:
            card.put_away |= card.face in AIMS and card.turned_t is None and card.side in sides
