"""What the writer and the reader know of a game: its start position, classes and constants."""

import fractions
import functools
import types
import typing
from collections.abc import Hashable
from typing import Any

from boardgames.inspection.protocols import is_game
from boardgames.inspection.structure import SCALARS, parts_of
from boardgames.inspection.value_keys import data_key
from boardgames.notation.names import Names
from boardgames.notation.state_json.forms import (
    BUILT_IN_FORMS,
    Form,
    declared_fields,
    fields_of,
    form_of,
    is_pure_value,
)
from boardgames.notation.state_json.places import Place, hints_of


class Template:
    def __init__(self, start: object, game: object = None) -> None:
        self.start, self._game = start, game
        self.root = Place(self, [start])
        self.instances: dict[type, list[Any]] = {}
        """The parts of the start, by their class."""
        self._games: list[object] = []
        queue: list[Any] = [start]
        reached: set[int] = set()
        for part in queue:
            if is_game(part):
                self._games.append(part)
            elif type(part) not in SCALARS and id(part) not in reached:
                reached.add(id(part))
                cls: type = type(part)
                self.instances.setdefault(cls, []).append(part)
                queue += parts_of(part) if form_of(cls) not in (None, Form.ENUM) else ()
        self._by_data: dict[type, dict[Hashable, list[object]]] = {}
        self._game_fields: dict[type, dict[str, object]] = {}

    @functools.cached_property
    def names(self) -> Names:
        classes: list[type] = [*BUILT_IN_FORMS, fractions.Fraction, type(self.start)]
        classes += sorted({*self.instances, *self._annotated}, key=_full_name)
        games = [game for game in (self._game, *self._games) if game is not None]
        roots = [*(("", cls) for cls in classes), *(("game", game) for game in games)]
        return Names(roots, type(self.start))

    def known_class(self, cls: type) -> type:
        """The class, or the start's version of one that is defined anew for each start."""
        if cls in self.instances or cls in BUILT_IN_FORMS or self.names.name_of(cls):
            return cls
        namesakes = [other for other in self.instances if _full_name(other) == _full_name(cls)]
        return namesakes[0] if len(namesakes) == 1 else cls

    def annotated_record(self, keys: frozenset[str]) -> type | None:
        """The one record with these fields among those that the state's annotations name."""
        records = (cls for cls in self._annotated if declared_fields(cls))
        fitting = [cls for cls in records if keys == set(declared_fields(cls))]
        return fitting[0] if len(fitting) == 1 else None

    def game_fields(self, cls: type) -> dict[str, object]:
        """The fields in which such a record holds its game. The text leaves them out."""
        if cls not in self._game_fields:
            fields = (
                item for one in self.instances.get(cls, ()) for item in fields_of(one).items()
            )
            self._game_fields[cls] = {name: value for name, value in fields if is_game(value)}
        return self._game_fields[cls]

    def constants_like(self, record: object) -> list[object]:
        """The constants that have the record's class and data."""
        cls: type = type(record)
        if cls is type(self.start) or not (constants := self.names.constants_of(cls)):
            return []
        if cls not in self._by_data:
            by_data: dict[Hashable, list[object]] = {}
            for constant in constants:
                by_data.setdefault(data_key(fields_of(constant)), []).append(constant)
            self._by_data[cls] = by_data
        alike = self._by_data[cls].get(data_key(fields_of(record)), [])
        if not is_pure_value(record):
            return alike
        # Rules may tell equal records in two variables apart, but hardly those in a table.
        return [one for one in alike if "[" not in str(self.names.name_of(one))] or alike[:1]

    def has_only_constants(self, cls: type) -> bool:
        """Whether the class has constants, and the start has no other instance of it."""
        if cls is type(self.start) or not self.names.constants_of(cls):
            return False
        return all(map(self.names.name_of, self.instances.get(cls, ())))

    @functools.cached_property
    def unwritable_parts(self) -> dict[str, object]:
        """The start's parts that cannot be built, such as a lambda, by names for the text."""
        return {
            f"start's {cls.__name__} {number}": part
            for cls, parts in self.instances.items()
            if form_of(cls) is None and cls is not types.MethodType
            for number, part in enumerate(parts, 1)
        }

    @functools.cached_property
    def _annotated(self) -> set[type]:
        classes: set[type] = set()
        hints: list[object] = [type(self.start)]
        for hint in hints:
            hints += typing.get_args(hint)
            if isinstance(hint, type) and hint not in classes:
                classes.add(hint)
                hints += hints_of(hint).values()
        return classes


def _full_name(cls: type) -> tuple[str, str]:
    return cls.__module__, cls.__qualname__
