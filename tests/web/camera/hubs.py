"""A hub whose hosted tables phones can film."""

import re
from contextlib import ExitStack

from device.classroom.hub.hub import Hub
from device.storage.certificate import kept_certificate
from device.storage.match_setup import MatchSetup
from tests.web.camera.films import START
from tests.web.screens import FixedKeys, client_of
from web.common.server import serve
from web.hub.app import create_hub_app


class CameraHub(ExitStack):
    """`links` are what the teacher's QR codes hold, in the order of `hosted`."""

    def __init__(self, data, tables):
        super().__init__()
        self.hub = self.enter_context(Hub(data))
        self.hub.add_tables(tables, "Table {}".format)
        self.hosted = list(self.hub.hosted.values())
        self.app = create_hub_app(self.hub, None, FixedKeys())
        self.certificate = kept_certificate(data)
        self.port = self.enter_context(serve(self.app, "127.0.0.1", 0, self.certificate))
        self.tls_port = self.app.config["TLS_PORT"]
        self.teacher = client_of(self.app, FixedKeys.pin)
        self.links = re.findall(r'href="(http://\S+key=\w+)"', self.teacher.get("/cameras").text)

    def kick_off(self, number, game):
        table = self.hosted[number].table
        table.new_match(MatchSetup(board=game))
        table.tap(START)

    def watched(self, number):
        return self.app.extensions["phone_tables"].get(self.hosted[number].table)
