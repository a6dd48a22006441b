"""Options that several commands share."""

from pathlib import Path

import click

from device.storage.folders import default_data_folder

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
data = click.option(
    "--data",
    type=FILE,
    envvar="TOUCHLINE_DATA",
    default=default_data_folder("touchline"),
    metavar="DIR",
    help="The folder for settings, matches and taught boards.",
)
host = click.option(
    "--host", default="0.0.0.0", help="The address to serve on; by default, all of the box's."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
