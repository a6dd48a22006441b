"""Erasing a deleted class from a table."""

from collections.abc import Set

from device.classroom.member.obeying import set_up
from device.classroom.protocol.messages import class_of
from device.storage.backup import erase_from_copies
from device.storage.match_setup import MatchSetup
from device.table.table import Table

REWRITTEN_FOR = "erased_classes"


def class_in(setup: MatchSetup) -> str | None:
    """The class whose names a match has."""
    return setup.class_id or class_of(setup.fixture or "") or None


def forget_classes(class_ids: Set[str], table: Table) -> bool:
    """Erases every match that has the classes' names, copies included. False while the disk refuses."""
    journal, now = table.journal, table.snapshot
    theirs = {match_id for class_id in class_ids for match_id in journal.ids_mentioning(class_id)}
    if theirs:
        setups = {record.id: record.setup for record in journal.matches()} | {now.match_id: now.setup}
        pupils = {pupil for key in theirs & setups.keys() for pupil in _line_ups(setups[key])}
        # Journals of format 1 do not say where a rematch's names came from, and pupils may type them again.
        theirs |= {key for key, setup in setups.items() if not class_in(setup) and pupils & _line_ups(setup)}
    if now.match_id in theirs:
        nameless = now.setup.model_dump(exclude={"teams", "fixture", "class_id"})
        set_up(table, MatchSetup.model_validate(nameless), now.board.game or "")
    # A fixture that was never played has no row by now, but its bytes stay until the file is rewritten.
    # That is slow on a card, so the journal remembers for which classes it has been done.
    rewritten = set(journal.preference(REWRITTEN_FOR) or ())
    if (theirs or not class_ids <= rewritten) and journal.erase(theirs):
        journal.keep_preference(REWRITTEN_FOR, sorted(rewritten | class_ids))
    copies_gone = journal.delete_damaged_copies(class_ids)
    for class_id in class_ids:
        copies_gone &= journal.path is None or erase_from_copies(journal.path.parent, class_id)
    return journal.retry() and copies_gone


def _line_ups(setup: MatchSetup) -> set[frozenset[str]]:
    """Who plays on each side, and on both. One first name alone is left out, as it may be anyone's."""
    home, away = setup.teams.home.players, setup.teams.away.players
    return {
        frozenset(names) for names in (home, away, home + away) if len(names) > 1 or " " in "".join(names)
    }
