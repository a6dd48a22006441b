"""`touchline replay`."""

from pathlib import Path

import click

from referee.actions import read_actions
from referee.board import load_board
from referee.match import Match
from touchline import options
from touchline.printing import ruling_line


@click.command()
@click.argument("actions", type=options.FILE)
@options.board
@options.rule_settings
@options.as_json
def replay(actions: Path, board_name: str, rule_settings: dict[str, str], as_json: bool) -> None:
    """Rule on a file of ACTIONS, one JSON object a line."""
    match = Match.on(load_board(board_name), rule_settings)
    for action in read_actions(actions):
        ruling = match.play(action)
        match = ruling.match
        click.echo(ruling_line(ruling, as_json))
