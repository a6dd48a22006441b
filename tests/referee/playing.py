"""Two small boards, and short ways to play on them."""

from pathlib import Path

from referee.board import load_board
from referee.match import Match

BOARDS = Path(__file__).parent / "boards"


def small_board(game):
    return load_board(BOARDS / f"{game}.toml")


class Game:
    """A match that home has started. Each method plays one action and gives the names of its calls."""

    def __init__(self, game, **settings):
        self.match = Match.on(small_board(game), settings)
        self.do("start", team="home")

    def do(self, verb, **fields):
        self.ruling = self.match.play({"do": verb, **fields})
        self.match = self.ruling.match
        return [call.call for call in self.ruling.calls]

    @property
    def state(self):
        return self.match.state

    @property
    def rule(self):
        return self.ruling.calls[0].rule.code

    @property
    def score(self):
        return self.state.score.home, self.state.score.away
