"""Serving a box's or a hub's pages, and saying where they are."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from flask import Flask

from device.network import page_urls
from device.systemd import Notifier, goes_to_journal
from web.common.server import serve

EVERY_ADDRESS = "0.0.0.0"

Urls = Callable[[], list[str]]


@contextmanager
def serving(
    make_app: Callable[[Urls], Flask], host: str, port: int, pin: str | None, certificate: Path | None = None
) -> Iterator[int]:
    """Gives the port. `make_app` is handed a function for the addresses that other screens can use."""

    def urls() -> list[str]:
        return page_urls(port) if host == EVERY_ADDRESS else []

    with serve(make_app(urls), host, port, certificate) as port:
        here = f"http://{'localhost' if host == EVERY_ADDRESS else host}:{port}/"
        click.echo(f"Touchline is at {'  '.join([here, *urls()])}")
        if pin and not goes_to_journal(sys.stdout):
            click.echo(f"PIN: {pin}")
        Notifier().ready()
        yield port
