"""`touchline demo --classroom`: a hub, and a class playing at simulated tables."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from device.addresses import Broker
from device.classroom.hub.hub import Hub
from device.classroom.hub.hub_link import HubLink
from device.classroom.member.link import TableLink
from device.classroom.protocol.messages import MatchRules
from device.storage.files import sole_user_of
from device.storage.journal import Journal
from device.table.table import Table
from referee.tournament.teams import make_teams
from referee.tournament.tournament import Tournament
from touchline.lifetime import Lifetime
from touchline.mosquitto import LOOPBACK, Mosquitto, find_mosquitto
from touchline.serving import serving
from touchline.simulator.pupils import Pupils
from web.hub.app import create_hub_app

TABLES = 6
TABLE_NAME = "Table {}"
PACE_S = 1.0
REST_S = 6.0
LESSON_S = 45 * 60


def run_classroom_demo(port: int, data: Path, host: str = LOOPBACK, game: str = "billon") -> None:
    """Runs until Ctrl-C. The tables are played by taps, not through a camera.

    They are boxes that talk real MQTT where Mosquitto is installed, and otherwise hosted by the hub.
    """
    lifetime = Lifetime()
    with ExitStack() as stack:
        stack.enter_context(sole_user_of(data))
        hub = stack.enter_context(Hub(data, rest_s=REST_S))
        if hub.sheet is None:
            _begin_lesson(hub, game)
        if find_mosquitto():
            broker = stack.enter_context(Mosquitto(Path(stack.enter_context(TemporaryDirectory())))).broker
            link = stack.enter_context(HubLink(hub, broker))
            tables, about_broker = _boxes(stack, broker), f"The broker is at {broker}. "
        else:
            link, tables, about_broker = None, _hosted_tables(hub), ""
        stack.enter_context(Pupils(tables, PACE_S))
        stack.enter_context(
            serving(lambda urls: create_hub_app(hub, link, None, urls=urls), host, port, None)
        )
        click.echo(f"Open it in a browser. {about_broker}Ctrl-C ends the demo.")
        lifetime.wait()


def _boxes(stack: ExitStack, broker: Broker) -> list[Table]:
    tables = []
    for number in range(1, TABLES + 1):
        journal = stack.enter_context(Journal())
        tables.append(Table(journal))
        stack.enter_context(TableLink(tables[-1], journal, broker, TABLE_NAME.format(number)))
    return tables


def _hosted_tables(hub: Hub) -> list[Table]:
    if not hub.hosted:
        hub.add_tables(TABLES, TABLE_NAME.format)
    for hosted in hub.hosted.values():
        hosted.attended = lambda: True  # The simulated pupils need no tablet.
    return [hosted.table for hosted in hub.hosted.values()]


def _begin_lesson(hub: Hub, game: str) -> None:
    pupils = [f"Pupil {number}" for number in range(1, 4 * TABLES + 1)]
    hub.set_rules(MatchRules(game=game, time_limit_s=180), "every_play")
    hub.set_countdown(LESSON_S)
    hub.draw(Tournament.of(make_teams(pupils, 2), "round_robin"))
    with hub.competition() as competition:
        competition.change(automatic=True)
