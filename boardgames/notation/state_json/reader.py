"""Builds a state from JSON.

It imports nothing that the text names, and makes only built-in values and the game's own.
"""

import array
import collections
import copy
import dataclasses
import enum
import json
import math
import re
import types
from collections.abc import Hashable
from typing import Any

from boardgames.errors import InputError, RulesError, printable, quoted
from boardgames.inspection.frames import is_author_module
from boardgames.inspection.structure import native_base
from boardgames.inspection.value_keys import data_key
from boardgames.notation.state_json.forms import (
    BUILT_IN_FORMS,
    IMMUTABLE_BASES,
    JSON_SCALARS,
    MAX_NESTING,
    NUMPY_DTYPE,
    NUMPY_SCALAR,
    RAW,
    SAME,
    TAG,
    UNWRITTEN,
    Form,
    declared_fields,
    form_of,
    has_constructor,
    is_pure_value,
    setting_names,
)
from boardgames.notation.state_json.places import Place
from boardgames.notation.state_json.template import Template

MAX_CHARACTERS = 1_000_000

_MEMBER = re.compile(r"([^\W\d]\w*(?:#\d+)?)\.\w+")


def read_state(template: Template, text: str) -> Any:
    """Raises an `InputError` that names the part that is wrong."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"it has more than {MAX_CHARACTERS:,} characters")
    try:
        state = _Reader(template).read(_parse(text), template.root, "")
    except RecursionError:
        raise InputError(f"it has more than {MAX_NESTING} levels of nesting") from None
    is_state = hasattr(state, "moves") and not isinstance(state, type)
    if not (is_state or type(state) is type(template.start)):
        raise InputError("it is not a state of this game")
    return state


def enum_named_in(template: Template, text: str) -> Any:
    """The enum that a text such as `Piece.KING` starts with, if the game has one of that name."""
    cls = (match := _MEMBER.fullmatch(text)) and template.names.get(match[1])
    return cls if isinstance(cls, enum.EnumType) else None


def _parse(text: str) -> object:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        for key, count in collections.Counter(key for key, _ in pairs).items():
            if count > 1:
                raise InputError(f"it has the key {quoted(key)} twice")
        return dict(pairs)

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not JSON from character {error.pos + 1} on") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("it has a number with too many digits") from None


class _MisfitError(Exception):
    """What is wrong with a part, in words that follow its path."""


class _Reader:
    def __init__(self, template: Template) -> None:
        self._template = template
        self._objects: dict[str, object] = {}
        """By its path. A mutable object is here before its parts, which may refer back to it."""
        self._values: dict[Hashable, object] = {}
        self._depth = 0

    def read(self, data: Any, place: Place, path: str) -> Any:
        if self._depth > MAX_NESTING:
            raise RecursionError
        self._depth += 1
        try:
            if isinstance(data, str) and (cls := enum_named_in(self._template, data)):
                return _member(cls, data)
            tag = (
                next((key for key in data if key[:1] == TAG), None) if type(data) is dict else None
            )
            if tag in (TAG, SAME, UNWRITTEN):
                return self._reference(tag, data)
            if tag is None:
                cls, beside = place.implied_class(data), None
                if cls is None:
                    raise _MisfitError(self._why_not_allowed(data, place))
            else:
                cls, beside = self._class_named(tag[1:]), dict(data)
                data = beside.pop(tag)
            build = self._record if form_of(cls) is Form.RECORD else self._container
            value = self._objects[path] = build(cls, data, beside, place, path)
            return value
        except (InputError, RulesError, RecursionError):
            raise
        except Exception as error:  # The game's constructors and hashes may raise anything.
            problem = error if isinstance(error, _MisfitError) else f"is not valid ({error!s:.100})"
            name = path.removeprefix(".") or "it"
            raise InputError(printable(f"{name:.100} {problem}")) from None
        finally:
            self._depth -= 1

    def _why_not_allowed(self, data: object, place: Place) -> str:
        if not isinstance(data, dict):
            return f"cannot be {json.dumps(data):.40}"
        usual = [keys for keys in place.usual_keys() if keys != data.keys()]
        if len(usual) != 1:
            return (
                f'does not read back without the name of its class, as in {{"{TAG}Name":{{...}}}}'
            )
        if missing := sorted(usual[0] - data.keys()):
            return f"lacks the key {quoted(missing[0])}"
        return f"has the unknown key {quoted(min(data.keys() - usual[0]))}"

    def _reference(self, tag: str, data: dict[str, Any]) -> object:
        name, template = data[tag], self._template
        if len(data) > 1 or not isinstance(name, str):
            raise _MisfitError(f'must have only a name after "{tag}"')
        if tag == UNWRITTEN:
            raise _MisfitError(f"holds {name:.60}, which does not read back from text")
        if tag == SAME:
            for path in (f".{name}", name):
                if path in self._objects:
                    return self._objects[path]
            raise _MisfitError(f"refers to {quoted(name)}, which is not an earlier part")
        if (constant := template.names.get(name)) is not None:
            return constant
        if name in template.unwritable_parts:
            return copy.deepcopy(template.unwritable_parts[name])
        raise _MisfitError(f"names {quoted(name)}, which is not a constant of this game")

    def _class_named(self, name: str) -> type:
        module, _, short_name = name.partition(".")
        if module == "np" and (short_name == "ndarray" or NUMPY_SCALAR.fullmatch(short_name)):
            import numpy as np

            return np.ndarray if short_name == "ndarray" else np.dtype(short_name).type
        cls = self._template.names.get(name)
        if isinstance(cls, type) and form_of(cls) and not hasattr(cls, "format_position"):
            is_standard = cls in BUILT_IN_FORMS or cls.__module__ in ("fractions", "collections")
            if is_standard or is_author_module(cls.__module__) or cls in self._template.instances:
                return cls
        raise _MisfitError(f"names {quoted(name)}, which is not a class of this game")

    def _record(
        self, cls: Any, data: Any, beside: dict[str, Any] | None, place: Place, path: str
    ) -> object:
        template, declared = self._template, declared_fields(cls)
        if not isinstance(data, dict) or beside not in (None, {}, {RAW: True}):
            raise _MisfitError(f"must have the fields of a {cls.__name__}, and nothing else")
        fields = dict(template.game_fields(cls))
        if missing := [name for name in declared if name not in data and name not in fields]:
            raise _MisfitError(f"lacks the key {quoted(missing[0])}")
        record: Any = None
        if not issubclass(cls, tuple):
            record = self._objects[path] = _blank(cls)
        for name, part in data.items():
            fields[name] = self.read(part, place.field(cls, name), f"{path}.{name}")
        if record is None:
            record = tuple.__new__(cls, [fields.pop(name) for name in declared])
        elif has_constructor(cls) and not beside:
            arguments = [field.name for field in dataclasses.fields(cls) if field.init]
            cls.__init__(record, **{name: fields.pop(name) for name in arguments})
        _set_attributes(record, fields)
        return self._shared(record, is_tagged=beside is not None) if path else record

    def _shared(self, record: object, is_tagged: bool) -> object:
        """The constant or earlier record that this one stands for, as rules may compare by `is`."""
        template, cls = self._template, type(record)
        if is_pure_value(record):
            if len(constants := template.constants_like(record)) == 1:
                return constants[0]
            return self._values.setdefault(data_key(record), record)
        if is_tagged or not template.has_only_constants(cls):
            return record
        if len(constants := template.constants_like(record)) > 1:
            example = json.dumps({TAG: template.names.name_of(constants[0])}, separators=(",", ":"))
            raise _MisfitError(f"does not read back as one constant; name it, as in {example}")
        return constants[0] if constants else record

    def _container(
        self, cls: Any, data: Any, beside: dict[str, Any] | None, place: Place, path: str
    ) -> object:
        """Also builds a number, a string or an enum's member."""
        form = form_of(cls)
        if cls in JSON_SCALARS and not beside:
            return _scalar(cls, data)
        if form is Form.ENUM:
            return cls(self.read(data, place.item(cls, 0), path))
        if beside is not None:
            settings = {name: beside.pop(name) for name in setting_names(cls) if name in beside}
            settings = self._attributes(cls, settings, place, path)
        elif (implied := place.implied_settings(cls)) is None:
            raise _MisfitError("needs the name of its class, and its settings")
        else:
            settings = implied
        if form is Form.SCALAR:
            value = _scalar(cls, data)
        elif form is Form.MAPPING and isinstance(data, dict | list):
            value = self._mapping(cls, data, settings, place, path)
        elif not isinstance(data, list):
            raise _MisfitError("must be a list")
        elif form is Form.NDARRAY:
            value = self._ndarray(cls, data, settings, place, path)
        else:
            value = self._sequence(cls, data, settings, place, path)
        self._objects[path] = value
        _set_attributes(value, self._attributes(cls, beside or {}, place, path))
        return value

    def _attributes(
        self, cls: type, data: dict[str, Any], place: Place, path: str
    ) -> dict[str, Any]:
        return {key: self.read(data[key], place.field(cls, key), f"{path}.{key}") for key in data}

    def _items(self, cls: type, data: list[Any], place: Place, path: str) -> list[Any]:
        items = []
        for index, item in enumerate(data):
            items.append(self.read(item, place.item(cls, index), f"{path}[{index}]"))
        return items

    def _sequence(
        self, cls: type, data: list[Any], settings: dict[str, Any], place: Place, path: str
    ) -> object:
        """Also builds a set."""
        base: Any = native_base(cls)
        build = base.__new__
        if issubclass(cls, range | complex):
            return build(cls, *self._items(cls, data, place, path))
        if issubclass(cls, (array.array, *IMMUTABLE_BASES)):
            return build(cls, *settings.values(), self._items(cls, data, place, path))
        value = self._objects[path] = build(cls)
        base.__init__(value, self._items(cls, data, place, path), **settings)
        if (room := settings.get("maxlen")) is not None and room < len(data):
            raise _MisfitError(f"has room for only {room} items")
        return value

    def _mapping(
        self, cls: Any, data: Any, settings: dict[str, Any], place: Place, path: str
    ) -> object:
        is_proxy = cls is types.MappingProxyType
        base: Any = dict if is_proxy else native_base(cls)
        mapping = {} if is_proxy else _blank(cls)
        value = self._objects[path] = types.MappingProxyType(mapping) if is_proxy else mapping
        base.__init__(mapping, *settings.values())
        keys, values, as_object = place.item(cls, 0), place.item(cls, 1), isinstance(data, dict)
        for index, pair in enumerate(data.items() if as_object else data):
            # JSON's keys are always text, so any others must come in pairs.
            is_pair = isinstance(pair, list) and len(pair) == 2
            if not (keys.implied_class("") is str if as_object else is_pair):
                raise _MisfitError("must be a list of pairs, each a key and its value")
            key = pair[0] if as_object else self.read(pair[0], keys, f"{path}[{index}][0]")
            if base.__contains__(mapping, key):
                raise _MisfitError(f"has the key {json.dumps(pair[0]):.40} twice")
            step = f".{key}" if as_object and key.isidentifier() else f"[{index}][1]"
            base.__setitem__(mapping, key, self.read(pair[1], values, path + step))
        return value

    def _ndarray(
        self, cls: Any, data: list[Any], settings: dict[str, Any], place: Place, path: str
    ) -> object:
        import numpy as np

        dtype, shape = settings.get("dtype"), settings.get("shape")
        if not (isinstance(dtype, str) and NUMPY_DTYPE.fullmatch(dtype) and type(shape) is tuple):
            raise _MisfitError('needs a "dtype" and a "shape"')
        rows = [data]
        for axis, length in enumerate(shape if math.prod(shape) else (0,)):
            rows = [item for row in rows for item in row] if axis else rows
            if any(not isinstance(row, list) or len(row) != length for row in rows):
                raise _MisfitError(f"must have the shape {'x'.join(map(str, shape)):.40}")
        cells = [cell for row in rows for cell in row]
        if len(cells) != math.prod(shape):
            raise _MisfitError("must have one item")
        value = self._objects[path] = np.ndarray.__new__(cls, shape, dtype)
        flat = np.asarray(value).reshape(-1)
        for index, cell in enumerate(self._items(cls, cells, place, path)):
            flat[index] = cell if dtype == "object" else _scalar(flat.dtype.type, cell)
            if isinstance(cell, str) and flat[index] != cell:
                raise _MisfitError(f"has no room for {quoted(cell)}")
        return value


def _member(cls: Any, text: str) -> object:
    if (name := text.partition(".")[2]) not in cls.__members__:
        raise _MisfitError(
            f"cannot be {quoted(text)}; choose from {' '.join(cls.__members__):.200}"
        )
    return cls.__members__[name]


def _scalar(cls: Any, data: Any) -> object:
    """The number or string as an instance of the class, which must hold it without loss."""
    if type(data) is cls:
        return data
    base: Any = native_base(cls)
    if type(data) in (int, float, bool, str) and isinstance(data, str) == issubclass(cls, str):
        value = base.__new__(cls, data)
        is_float = "float" in base.__name__
        if (math.isfinite(value) == math.isfinite(data)) if is_float else value == data:
            return value
    raise _MisfitError(f"cannot be {json.dumps(data, default=str):.40}")


def _blank(cls: type) -> Any:
    """An instance without any of its author's code having run."""
    base: Any = native_base(cls)
    return base.__new__(cls)


def _set_attributes(value: object, attributes: dict[str, Any]) -> None:
    """Goes past the class's `__setattr__` and properties, as the values were read past them."""
    for name, part in attributes.items():
        member = getattr(type(value), name, None)
        if isinstance(member, types.MemberDescriptorType):
            member.__set__(value, part)
        elif hasattr(value, "__dict__") and not name.startswith("__"):
            vars(value)[name] = part
        else:
            raise _MisfitError(f"has the unknown key {quoted(name)}")
