"""Adding and removing tables: tablets by their QR codes, boxes by the join code, and paper tables."""

from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import urlsplit

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.addresses import MQTT_PORT, Broker
from device.classroom.hub.hosting import MOST_HOSTED
from device.classroom.hub.hub import Hub
from referee.inputs import Model
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.guard import Denied
from web.common.languages import say
from web.hub.forms import read_form

AddedKind = Literal["hosted", "paper"]

NOT_DELETED = Message("table_not_deleted", "The disk is read-only, so this table's matches are still on it.")


@dataclass(frozen=True)
class BrokerCodes:
    """The broker's passwords that the teacher hands out."""

    join_code: str = ""
    watcher_password: str = ""


class TableAddition(Model):
    count: Annotated[int, Field(ge=1, le=MOST_HOSTED)]
    kind: AddedKind = "hosted"


class TableRemoval(Model):
    table: str


def numbered_table(number: int) -> str:
    return say(Message("tablet_name", "Table %(n)s", {"n": number}))


def joining_pages(hub: Hub, broker: Broker | None, codes: BrokerCodes) -> Blueprint:
    pages = Blueprint("joining", __name__)
    add_to_menu(pages, "add", Message("add_tables", "Add tables"), "qr", 14)

    def hub_address(page_url: str) -> str:
        """To the hub its broker may be on loopback, but to a table it is then at the hub's address."""
        assert broker
        outside = Broker(urlsplit(page_url).hostname or "", broker.port) if broker.is_loopback else broker
        return str(outside).removesuffix(f":{MQTT_PORT}")

    @pages.get("/add")
    def add() -> ResponseReturnValue:
        return render_template(
            "hub/add.html",
            tables=hub.overview.tables,
            most=MOST_HOSTED,
            hub_address=hub_address if broker else None,
            codes=codes,
        )

    @pages.post("/add")
    def add_tables() -> ResponseReturnValue:
        form = read_form(TableAddition)
        hub.add_tables(form.count, numbered_table, form.kind)
        return {}

    @pages.post("/remove")
    def remove() -> ResponseReturnValue:
        if not hub.remove_table(read_form(TableRemoval).table):
            raise Denied(507, NOT_DELETED)
        return {}

    return pages
