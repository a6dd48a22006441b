"""The `touchline` command."""

import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from referee.inputs import InputError
from touchline import commands

# Before NumPy loads: the matrices here are tiny, and OpenBLAS's idle threads would spin on every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class Commands(click.Group):
    """Each module of `touchline.commands` is the command of its name, imported only when it runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands)
@click.version_option(package_name="touchline")
def main() -> None:
    """A camera referee and scoreboard for tabletop football."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has a code page, without most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
