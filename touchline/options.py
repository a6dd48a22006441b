"""Options that several commands share."""

from pathlib import Path

import click

FILE = click.Path(path_type=Path)


def _pairs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for pair in given:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
    return {name: value.strip() for name, _, value in (pair.partition("=") for pair in given)}


board = click.option(
    "--board",
    "board_name",
    required=True,
    metavar="B",
    help="A board file, or billon or striker for the kit.",
)
rule_settings = click.option(
    "--set",
    "rule_settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="Change a rule setting.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
