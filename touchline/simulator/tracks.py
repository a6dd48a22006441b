"""Values that change with time. A script lays them down ahead of the camera."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import cos, inf, radians, sin
from typing import Any, Generic, TypeVar

from referee.geometry import Point

T = TypeVar("T")
Easing = Callable[[float], float]


def smoothly(share: float) -> float:
    """As a hand moves."""
    return share * share * (3 - 2 * share)


def sliding(share: float) -> float:
    """As friction slows a piece."""
    return 1 - (1 - share) ** 2


def ahead(start: Point, heading_deg: float, mm: float) -> Point:
    return start[0] + mm * cos(radians(heading_deg)), start[1] + mm * sin(radians(heading_deg))


def between(start: Any, end: Any, share: float) -> Any:
    """Part of the way from one number or point to another."""
    if isinstance(start, tuple):
        return tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))
    return start + (end - start) * share


@dataclass(frozen=True)
class _Segment(Generic[T]):
    to_t: float
    value: Callable[[float], T]
    end: T


class Track(Generic[T]):
    """A value through time. Each change holds until the next begins."""

    def __init__(self, first: T) -> None:
        self._changes = [_Segment(-inf, lambda _: first, first)]
        self._starts = [-inf]

    @property
    def last(self) -> T:
        return self._changes[-1].end

    @property
    def settles_t(self) -> float:
        return self._changes[-1].to_t

    def at(self, t: float) -> T:
        n = bisect_right(self._starts, t) - 1
        from_t, change = self._starts[n], self._changes[n]
        if t >= change.to_t:
            return change.end
        return change.value((t - from_t) / (change.to_t - from_t))

    def is_changing(self, t: float) -> bool:
        return t < self._changes[bisect_right(self._starts, t) - 1].to_t

    def set(self, t: float, value: T) -> None:
        self.follow(t, 0, lambda _: value)

    def follow(self, t: float, seconds: float, value: Callable[[float], T]) -> None:
        """`value` is given the share of `seconds` that has passed."""
        n = bisect_right(self._starts, t)
        self._starts.insert(n, t)
        self._changes.insert(n, _Segment(t + seconds, value, value(1)))

    def glide(self, t: float, seconds: float, easing: Easing = smoothly, **to: Any) -> None:
        """Takes the named fields of a dataclass from what they are at `t` to new values."""
        start: Any = self.at(t)

        def value(share: float) -> Any:
            eased = easing(share)
            return replace(start, **{name: between(getattr(start, name), to[name], eased) for name in to})

        self.follow(t, seconds, value)
