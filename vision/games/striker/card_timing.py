"""When a card came, as an interval, and what two such intervals say about a late card."""

from dataclasses import dataclass, replace
from math import inf

from vision.games.striker.artwork import DetailHistory, Imprint, is_in_plain_sight, is_seen_bare
from vision.games.striker.timing import HOVER_S, SETTLE_S


@dataclass(frozen=True)
class CardTiming:
    """A card came after `bare_t` and by `shown_t`. Both ends were seen; what was not seen widens the gap."""

    bare_t: float
    """When its place was last seen bare, in clear view. Minus infinity if it never was."""
    absent_t: float
    """When it last seemed not to be there. A good guess at its coming, but no proof: glare or an arm of
    the paper's colour may have hidden it."""
    laid_t: float
    """From when it was seen there, either way up."""
    shown_t: float
    """From when its face was seen there."""
    handled: bool = True
    """A hand was there in between, or may have been. Otherwise the card can only have slid."""
    from_the_start: bool = False
    """It lay there when watching began."""
    found_again_t: float = -inf
    """From when it showed again, if it was lost or moved. What showed before may have been its twin."""

    @classmethod
    def between(cls, absent_t: float, shown_t: float) -> "CardTiming":
        """Of a card whose place was hidden in between."""
        return cls(-inf, absent_t, shown_t, shown_t)

    @classmethod
    def of(cls, imprint: Imprint, history: DetailHistory, burnt_out_t: float) -> "CardTiming":
        """Looks back, so that it does not matter how long the card had to wait to be read.

        Up to `burnt_out_t` its place was too bright for the camera, and so looked bare whatever lay there.
        """
        views = history.views
        shown_times = {view.t for view in views if imprint.shows_in(view)}
        first_t = min(shown_times, default=inf)
        # No card lands twice on the very same spot, so once it has shown, a bare look is an illusion.
        earlier = (view for view in reversed(views) if burnt_out_t + SETTLE_S < view.t < first_t)
        bare_t = next((view.t for view in earlier if is_seen_bare(imprint, view)), -inf)

        shown_t, unbroken, handled, later_t = views[-1].t, True, False, views[-1].t
        for view in reversed(views):
            handled = handled or imprint.share_of(view, view.hands) > 0 or later_t - view.t > HOVER_S
            later_t = view.t
            if view.t in shown_times:
                shown_t = view.t if unbroken else shown_t
            elif is_in_plain_sight(imprint, view):
                return cls(bare_t, view.t, min(first_t, shown_t), shown_t, handled)
            else:
                unbroken = False
        return cls(bare_t, -inf, min(first_t, shown_t), shown_t, from_the_start=first_t == history.began_t)

    def turned_from(self, back: "CardTiming") -> "CardTiming":
        """A card that lay face down first came when its back did."""
        return replace(self, bare_t=back.bare_t, absent_t=back.absent_t, laid_t=back.laid_t)


@dataclass(frozen=True)
class Lag:
    """By how long one card was laid after the face of another showed."""

    proven_s: float
    """For this long, the first was seen face up while the second's place was seen bare."""
    seeming_s: float
    """For this long, the second seemed to be missing."""
    longest_s: float
    """If the first came as early, and the second as late, as what was seen allows."""

    @classmethod
    def of(cls, first: CardTiming, second: CardTiming, not_before_t: float = -inf) -> "Lag":
        """The first card does not count as shown before `not_before_t`."""
        shown_t = max(first.shown_t, not_before_t)
        earliest_t = max(first.absent_t if first.absent_t > -inf else first.shown_t, not_before_t)
        proven_s = second.bare_t - max(shown_t, first.found_again_t)
        return cls(proven_s, second.absent_t - shown_t, second.laid_t - earliest_t)
