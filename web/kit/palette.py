"""The kit's colours, and the inks that it can be printed in."""

from dataclasses import dataclass

from referee.messages import Message

Colour = tuple[int, int, int]

WHITE = (255, 255, 255)
INK = (28, 34, 56)
GREY = (132, 140, 156)
RED = (222, 44, 50)
ORANGE = (240, 110, 20)
YELLOW = (255, 204, 20)
GREEN = (16, 140, 72)
TEAL = (0, 132, 148)
BLUE = (24, 100, 214)
PURPLE = (128, 56, 180)
PINK = (236, 64, 140)
SAND = (240, 224, 192)
# Light on ink, yet far enough from white and grey that a white button or a silver coin stands out.
GRASS = (200, 232, 178)
MOWN_GRASS = (210, 237, 190)
PITCH_LINE = (84, 164, 96)
SKINS = ((255, 214, 176), (150, 98, 64), (232, 174, 124))
HAIRS = ((120, 68, 32), INK, (60, 42, 36))

TEAM = {"home": BLUE, "away": YELLOW}
TEAM_LINE = {"home": BLUE, "away": (196, 140, 0)}
"""For thin lines and words, which yellow itself is too pale for."""


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """`share` of the first and the rest of the other."""
    red, green, blue = (round(a * share + b * (1 - share)) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def tint(colour: Colour, share: float = 0.22) -> Colour:
    return mix(colour, WHITE, share)


def shade(colour: Colour, share: float = 0.55) -> Colour:
    return mix(colour, INK, share)


def legible_on(colour: Colour) -> Colour:
    return INK if colour[1] > 170 else WHITE


@dataclass(frozen=True)
class Ink:
    """One way to print the kit. All but the default are editions of the board: see `Board.editions`."""

    label: Message
    is_grey: bool = False
    wash_share: float = 1
    """How much is printed of large pale areas, such as the grass."""
    solid_share: float = 1
    """How much is printed of large dark areas, such as the backs of cards."""

    def printed(self, colour: Colour) -> Colour:
        grey = round(0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2])
        return (grey, grey, grey) if self.is_grey else colour

    def wash(self, colour: Colour) -> Colour:
        return tint(colour, self.wash_share)

    def solid(self, colour: Colour) -> Colour:
        return tint(colour, self.solid_share)


DEFAULT_INK = "colour"
INKS = {
    DEFAULT_INK: Ink(Message("ink_colour", "Full colour")),
    "low": Ink(Message("ink_low", "Less ink"), wash_share=0, solid_share=0.55),
    "mono": Ink(Message("ink_mono", "Black and white"), is_grey=True, wash_share=0),
}
