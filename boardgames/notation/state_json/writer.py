"""Writes a state as JSON, with a tag wherever the reader would otherwise take it for another."""

import contextlib
import enum
import json
from typing import Any

from boardgames.errors import InputError
from boardgames.inspection.protocols import is_game
from boardgames.inspection.structure import cached_names, instance_fields
from boardgames.inspection.value_keys import data_key
from boardgames.notation.state_json.forms import (
    JSON_SCALARS,
    MAX_NESTING,
    NUMPY_DTYPE,
    RAW,
    SAME,
    TAG,
    UNWRITTEN,
    Form,
    declared_fields,
    fields_of,
    form_of,
    has_constructor,
    is_immutable,
    is_pure_value,
    items_of,
    scalar_of,
    settings_of,
)
from boardgames.notation.state_json.places import Place
from boardgames.notation.state_json.reader import enum_named_in, read_state
from boardgames.notation.state_json.template import Template


def write_state(template: Template, state: object) -> str:
    writer = _Writer(template, raw=False)
    text = writer.text(state)
    if not writer.relies_on_constructor:
        return text
    # Only running a dataclass's constructor shows whether it gives the same attributes again.
    raw_text = _Writer(template, raw=True).text(state)
    with contextlib.suppress(InputError):
        if _Writer(template, raw=True).text(read_state(template, text)) == raw_text:
            return text
    return raw_text


class _Writer:
    def __init__(self, template: Template, raw: bool) -> None:
        self._template, self._raw = template, raw
        self.relies_on_constructor = False
        self._paths: dict[int, tuple[str, object]] = {}
        """By id, where each object was written. Holding the object keeps its id from reuse."""
        self._depth = 0
        self._is_sorting = False

    def text(self, state: object) -> str:
        return json.dumps(self._write(state, self._template.root, ""), separators=(",", ":"))

    def _write(self, value: Any, place: Place, path: str) -> Any:
        cls: type = type(value)
        if cls in JSON_SCALARS:
            return self._tagged_unless_implied(cls, value, place)
        if id(value) in self._paths:
            return {SAME: self._paths[id(value)][0].removeprefix(".")}
        if self._depth >= MAX_NESTING:
            return {UNWRITTEN: f"more than {MAX_NESTING} levels of nesting"}
        cls = self._template.known_class(cls)
        if (form := form_of(cls)) is Form.ENUM:
            return self._member(cls, value, place, path)
        if name := self._constant_name(cls, value):
            return {TAG: name}
        if form is None or is_game(value) or not _has_known_dtype(form, value):
            return {UNWRITTEN: f"a {cls.__name__}"}
        self._paths[id(value)] = path, value
        self._depth += 1
        data = (self._record if form is Form.RECORD else self._container)(cls, value, place, path)
        self._depth -= 1
        if is_immutable(cls):  # Only its own parts refer back to it.
            del self._paths[id(value)]
        return data

    def _tagged_unless_implied(self, cls: type, data: Any, place: Place) -> Any:
        looks_like_member = isinstance(data, str) and enum_named_in(self._template, data)
        if place.implied_class(data) is cls and not looks_like_member:
            return data
        return self._tagged(cls, data)

    def _tagged(self, cls: type, data: object, **beside: object) -> Any:
        if cls.__module__ == "numpy":
            name: str | None = f"np.{cls.__name__.rstrip('_')}"
        else:
            name = self._template.names.name_of(cls)
        return {TAG + name: data, **beside} if name else {UNWRITTEN: f"a {cls.__name__}"}

    def _member(self, cls: Any, member: enum.Enum, place: Place, path: str) -> Any:
        text = f"{self._template.names.name_of(cls)}.{member.name}"
        if member.name in cls.__members__ and enum_named_in(self._template, text) is cls:
            return text
        return self._tagged(cls, self._write(member.value, place.item(cls, 0), path))

    def _constant_name(self, cls: type, value: object) -> str | None:
        template, form = self._template, form_of(cls)
        if cls is type(template.start) or form not in (Form.RECORD, None):
            return None
        if name := template.names.name_of(value):
            # The reader finds a constant record by its data, unless another has the same.
            by_data = form and not is_game(value) and is_pure_value(value)
            return None if by_data and len(template.constants_like(value)) < 2 else name
        for name, part in template.unwritable_parts.items() if form is None else ():
            if type(part) is cls and data_key(part) == data_key(value):
                return name
        return None

    def _record(self, cls: type, record: object, place: Place, path: str) -> Any:
        fields, games = (
            fields_of(record) | _assigned_caches(record),
            self._template.game_fields(cls),
        )
        if has_constructor(cls) and not self._raw:
            self.relies_on_constructor = True
            fields = {name: fields[name] for name in declared_fields(cls) if name in fields}
        data = {}
        for name, part in fields.items():
            if not (name in games and is_game(part)):
                data[name] = self._write(part, place.field(cls, name), f"{path}.{name}")
        if has_constructor(cls) and self._raw:
            return self._tagged(cls, data, **{RAW: True})
        if self._template.has_only_constants(cls) and not is_pure_value(record):
            return self._tagged(cls, data)  # Without a tag, it would stand for a constant.
        return self._tagged_unless_implied(cls, data, place)

    def _container(self, cls: type, value: Any, place: Place, path: str) -> Any:
        """Also writes a number or a string of a subclass, which may have attributes too."""
        form = form_of(cls)
        if form is Form.SCALAR:
            data = scalar_of(value)
        elif form is Form.MAPPING:
            data = self._mapping(cls, items_of(value), place, path)
        elif form is Form.NDARRAY:
            data = _nested(self._items(cls, value.ravel().tolist(), place, path), value.shape)
        elif form is Form.SET:
            data = self._set(cls, items_of(value), place, path)
        else:
            data = self._items(cls, items_of(value), place, path)
        settings, attributes = settings_of(value), instance_fields(value)
        is_implied = not settings or (
            place.implied_class(data) is cls
            and data_key(settings) == data_key(place.implied_settings(cls))
        )
        if is_implied and not attributes:
            return self._tagged_unless_implied(cls, data, place)
        beside = {
            name: self._write(part, place.field(cls, name), f"{path}.{name}")
            for name, part in (settings | attributes).items()
        }
        tagged = self._tagged(cls, data)
        return tagged if UNWRITTEN in tagged else tagged | beside

    def _items(self, cls: type, items: list[Any], place: Place, path: str) -> list[Any]:
        data = []
        for index, item in enumerate(items):
            data.append(self._write(item, place.item(cls, index), f"{path}[{index}]"))
        return data

    def _set(self, cls: type, items: list[Any], place: Place, path: str) -> list[Any]:
        """Sorts the items by their text, so that equal sets are written alike."""
        if self._is_sorting:
            return sorted(self._items(cls, items, place, path), key=repr)

        def text_of(item: object) -> str:
            known = len(self._paths)
            data = self._write(item, place.item(cls, 0), path)
            while len(self._paths) > known:
                self._paths.popitem()
            return repr(data)

        self._is_sorting = True
        items = sorted(items, key=text_of)
        self._is_sorting = False
        return self._items(cls, items, place, path)

    def _mapping(self, cls: type, pairs: list[Any], place: Place, path: str) -> Any:
        keys, values = place.item(cls, 0), place.item(cls, 1)
        takes_text = keys.implied_class("") is str
        as_object = all(takes_text and type(key) is str and key[:1] != TAG for key, _ in pairs)
        data = []
        for index, (key, value) in enumerate(pairs):
            written = key if as_object else self._write(key, keys, f"{path}[{index}][0]")
            step = f".{key}" if as_object and key.isidentifier() else f"[{index}][1]"
            data.append([written, self._write(value, values, path + step)])
        return dict(data) if as_object else data


def _has_known_dtype(form: Form, value: Any) -> bool:
    return form is not Form.NDARRAY or NUMPY_DTYPE.fullmatch(str(value.dtype)) is not None


def _nested(items: list[Any], shape: tuple[int, ...]) -> Any:
    if len(shape) < 2 or not items:
        return items
    size = len(items) // shape[0]
    return [_nested(items[start : start + size], shape[1:]) for start in range(0, len(items), size)]


def _assigned_caches(record: object) -> dict[str, object]:
    """The values of a `cached_property` that the rules have set, which the text must then hold."""
    cls: type = type(record)
    stored = {name: vars(record)[name] for name in cached_names(cls) if name in vars(record)}
    return {
        name: value
        for name, value in stored.items()
        if data_key(value) != data_key(getattr(cls, name).func(record))
    }
