"""Erasing a deleted class from a table."""

from device.classroom.member.obeying import set_up
from device.classroom.protocol.messages import class_of
from device.storage.backup import erase_from_copies
from device.table.setup import MatchSetup
from device.table.table import Table


def class_in(setup: MatchSetup) -> str | None:
    """The class whose names a match has."""
    return setup.class_id or class_of(setup.fixture or "") or None


def forget_class(class_id: str, table: Table) -> bool:
    """Erases every match that has the class's names, copies included. False while the disk refuses."""
    journal, now = table.journal, table.snapshot
    theirs = set(journal.ids_mentioning(class_id))
    if theirs:
        setups = {record.id: record.setup for record in journal.matches()} | {now.match_id: now.setup}
        pupils = {pupil for key in theirs & setups.keys() for pupil in _line_ups(setups[key])}
        # Journals of format 1 do not say where a rematch's names came from, and pupils may type them again.
        theirs |= {key for key, setup in setups.items() if not class_in(setup) and pupils & _line_ups(setup)}
        if now.match_id in theirs:
            nameless = now.setup.model_dump(exclude={"teams", "fixture", "class_id"})
            set_up(table, MatchSetup.model_validate(nameless), now.board.game or "")
        journal.erase(theirs)
    copies_gone = journal.delete_damaged_copies([class_id])
    if journal.path:
        copies_gone &= erase_from_copies(journal.path.parent, class_id)
    return journal.retry() and copies_gone


def _line_ups(setup: MatchSetup) -> set[frozenset[str]]:
    """Who plays on each side. One first name alone is left out, as it may be anyone's."""
    sides = (team.players for _, team in setup.teams)
    return {frozenset(players) for players in sides if len(players) > 1 or " " in "".join(players)}
