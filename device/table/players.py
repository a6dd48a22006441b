"""Players who last. They are kept in the journal, and so in backups. Matches know them by name alone."""

import secrets
import threading
from contextlib import suppress
from functools import partial

from pydantic import ValidationError

from device.storage.backup import change_copies
from device.storage.journal import Journal
from device.storage.match_setup import Label, MatchSetup
from device.storage.names import NameEraser, name_key, names_in
from device.table.table import Table
from referee.geometry import SIDES
from referee.inputs import InputError, Model, Name
from referee.messages import Message
from referee.tournament.names import typed_name

PREFERENCE_PREFIX = "player:"
MOST_PLAYERS = 24

TOO_MANY = Message("too_many_players", "There is no room for more players. Delete one first.")
NAME_TAKEN = Message("player_name_taken", "There is already a player with that name.")

_changing = threading.Lock()


class LastingPlayer(Model):
    id: str
    """For addresses, so that no name gets into a log or a browser's history."""
    name: Label
    badge: Name

    @property
    def key(self) -> str:
        return name_key(self.name)


class LastingPlayers:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def all(self) -> list[LastingPlayer]:
        """In the order of their names."""
        players = []
        for name, stored in self._journal.preferences().items():
            if name.startswith(PREFERENCE_PREFIX):
                with suppress(ValidationError):
                    players.append(LastingPlayer.model_validate(stored))
        return sorted(players, key=lambda player: player.key)

    def named(self, name: str) -> LastingPlayer | None:
        return next((player for player in self.all() if player.key == name_key(name)), None)

    def add(self, name: str, badge: str) -> LastingPlayer:
        """Raises InputError for a name that is empty, too long or taken."""
        player = LastingPlayer(id=secrets.token_hex(4), name=typed_name(name), badge=badge)
        with _changing:
            if self.named(player.name):
                raise InputError(NAME_TAKEN)
            if len(self.all()) >= MOST_PLAYERS:
                raise InputError(TOO_MANY)
            self._keep(player)
        return player

    def change_badge(self, name: str, badge: str) -> None:
        with _changing:
            if player := self.named(name):
                self._keep(player.model_copy(update={"badge": badge}))

    def _keep(self, player: LastingPlayer) -> None:
        self._journal.keep_preference(PREFERENCE_PREFIX + player.id, player.model_dump())


def delete_player(table: Table, player: LastingPlayer) -> bool:
    """Erases the name from the Table, the journal and its copies. False if the disk refuses.

    A match that names somebody else stays, for that person's record. Damaged copies are deleted whole.
    The player goes last, so that after a power cut there is still a player to delete.
    """
    journal = table.journal
    with _changing:
        eraser = NameEraser(player.name, {each.key for each in LastingPlayers(journal).all()} - {player.key})
        live = table.snapshot
        if (setup := eraser.from_setup(live.setup)) != live.setup:
            table.rename(setup.teams)
            if _names_nobody(setup):
                table.delete_match(live.match_id)
        erase = partial(_erase_name, eraser)
        copies_done = not journal.path or change_copies(journal.path.parent, erase)
        return all([copies_done, journal.delete_damaged_copies(), erase(journal)])


def _erase_name(eraser: NameEraser, journal: Journal) -> bool:
    setups = {
        match_id: erased
        for match_id, setup in journal.setups().items()
        if (erased := eraser.from_setup(setup)) != setup
    }
    preferences = {
        name: nameless
        for name, value in journal.preferences().items()
        if not name.startswith(PREFERENCE_PREFIX) and (nameless := eraser.from_json(value)) != value
    }
    if player := LastingPlayers(journal).named(eraser.name):
        preferences[PREFERENCE_PREFIX + player.id] = None
    alone = [match_id for match_id, setup in setups.items() if _names_nobody(setup)]
    return journal.erase(alone, setups, preferences)


def _names_nobody(setup: MatchSetup) -> bool:
    return not any(names_in(setup.teams[side]) for side in SIDES)
