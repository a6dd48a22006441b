"""The classes that the hub holds: the one that is open, and those that the teacher has saved."""

import secrets
from collections.abc import Mapping

from device.classroom.hub.competition import Competition
from device.classroom.hub.lesson import Lesson
from device.classroom.hub.records import SchoolClass
from device.classroom.hub.store import Store
from referee.inputs import InputError
from referee.messages import Message
from referee.tournament.names import typed_name
from referee.tournament.tournament import Tournament

MOST_CLASSES = 40

NO_CLASS = Message("no_class", "There is no tournament yet. Begin with the class list.")
CLASS_IS_OPEN = Message("class_exists", "There is a class already. Save it or delete it first.")
TOO_MANY_CLASSES = Message("too_many_classes", "The hub has no room for more classes. Delete some first.")
NAME_TAKEN = Message("class_name_taken", "Another saved class has that name.")


class Classes(dict[str, Competition]):
    """By id."""

    def __init__(self, store: Store, lesson: Lesson) -> None:
        super().__init__({each.id: Competition(store, each) for each in store.classes()})
        self._store, self._lesson = store, lesson
        self._erasing = set(lesson.kept.deleted_classes)
        """Texts that no file of the hub's may hold, until the disk has confirmed that none does."""
        self.erased()

    @property
    def open(self) -> Competition | None:
        return self.get(self._lesson.kept.open_class or "")

    @property
    def put_away(self) -> list[SchoolClass]:
        others = (each.sheet.school_class for each in self.values() if each is not self.open)
        return sorted(others, key=lambda each: each.name)

    def require_open(self) -> Competition:
        if self.open is None:
            raise InputError(NO_CLASS)
        return self.open

    def draw(self, tournament: Tournament, readings: Mapping[str, str], lesson_s: int | None) -> None:
        """Begins a new class, or gives the open one a tournament in place of its last."""
        if self.open:
            before = self.open.sheet.school_class
            changes = {"edition": before.edition + 1, "tournament": tournament, "automatic": False}
            school_class = before.model_copy(update=changes | {"lesson_s": lesson_s, "lesson_begun": False})
        elif len(self) >= MOST_CLASSES:
            raise InputError(TOO_MANY_CLASSES)
        else:
            known_as = secrets.token_hex(6)
            school_class = SchoolClass(
                id=known_as, tournament=tournament, readings=readings, lesson_s=lesson_s
            )
        self._store.keep_class(school_class, drawn_anew=True)
        self[school_class.id] = Competition(self._store, school_class)
        self._lesson.open(school_class.id)

    def save(self, name: str) -> None:
        """Puts the open class away, with its teams and results, for another lesson."""
        competition, name = self.require_open(), typed_name(name)
        if any(other.name == name for other in self.put_away):
            raise InputError(NAME_TAKEN)
        competition.change(name=name, automatic=False, lesson_begun=False)
        self._lesson.open(None)

    def reopen(self, class_id: str) -> None:
        if self.open:
            raise InputError(CLASS_IS_OPEN)
        if class_id not in self:
            raise InputError(NO_CLASS)
        self[class_id].withdraw()
        self._lesson.open(class_id)

    def delete(self, class_id: str, still_held: set[str]) -> None:
        """`still_held` are the classes whose names some table has."""
        if class_id not in self:
            raise InputError(NO_CLASS)
        if self[class_id] is self.open:
            self._lesson.open(None)
        teams = self.pop(class_id).sheet.tournament.teams
        self._erasing |= {class_id, *(pupil for team in teams for pupil in team.pupils)}
        self._store.erase_class(class_id, self._lesson.with_deleted(class_id, still_held))

    def erased(self) -> bool:
        """Whether the hub's own files are rid of every deleted class, after trying again if they were not."""
        if self._erasing and self._store.erased(self._erasing):
            self._erasing.clear()
        return not self._erasing
