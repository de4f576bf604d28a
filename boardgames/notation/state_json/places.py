"""What plain JSON means at each place of a state, going by what the start position holds there.

The writer and the reader ask the same questions here, so they cannot disagree. Stored text depends
on the answers, which therefore must not change.
"""

import functools
import types
import typing
from collections.abc import Mapping
from typing import Any

from boardgames.inspection.structure import instance_fields, native_base
from boardgames.inspection.value_keys import data_key
from boardgames.notation.state_json.forms import (
    JSON_SCALARS,
    Form,
    fields_of,
    form_of,
    items_of,
    scalar_of,
    settings_of,
    usual_keys,
)

_MAX_RECORD_ITEMS = 4
"""Each item of a tuple this short is a place of its own. The items of a longer one share one."""
_ARRAY_FORMS = (Form.SEQUENCE, Form.SET, Form.NDARRAY, Form.MAPPING)


class _Template(typing.Protocol):
    """The part of `Template` that is used here."""

    @property
    def instances(self) -> Mapping[type, list[Any]]: ...
    def annotated_record(self, keys: frozenset[str]) -> type | None: ...


class Place:
    def __init__(
        self,
        template: _Template,
        samples: list[Any],
        hint: object = None,
        *,
        in_list: bool = False,
        is_open: bool = False,
    ) -> None:
        """`samples` are the values that the start has here, and `hint` is the field's type."""
        self._template, self._hint, self._in_list = template, hint, in_list
        self._samples: dict[type, list[Any]] = {}
        for sample in samples:
            self._samples.setdefault(type(sample), []).append(sample)
        self._is_open = is_open or in_list
        self._takes_any = (
            self._is_open
            or not samples
            or types.NoneType in self._samples
            or not _has_one_shape(hint)
        )
        self._children: dict[tuple[type, object], Place] = {}
        self._settings: dict[type, dict[str, Any] | None] = {}

    def implied_class(self, data: object) -> type | None:
        """The class of JSON that has no tag. None if such JSON is not allowed here."""
        if isinstance(data, dict):
            return self._object_class(frozenset(data))
        if isinstance(data, list):
            if classes := self._classes(*_ARRAY_FORMS):
                return _only(classes)
            return (list if self._in_list else tuple) if self._takes_any else None
        cls = type(data)
        if data is None or cls in self._samples:
            return cls
        plain = {c: type(scalar_of(self._samples[c][0])) for c in self._classes(Form.SCALAR)}
        if subclass := _only([other for other in plain if plain[other] is cls]):
            return subclass
        if self._takes_any:
            return cls
        return _only([other for other in plain if cls is int and plain[other] is float])

    def implied_settings(self, cls: type) -> dict[str, Any] | None:
        """The settings of a container that has no tag. None if the start's disagree."""
        if cls not in self._settings:
            settings = list(map(settings_of, self._samples.get(cls, ()))) or [{}]
            agree = not settings[0] or len(set(map(data_key, settings))) == 1
            self._settings[cls] = settings[0] if agree else None
        return self._settings[cls]

    def usual_keys(self) -> set[frozenset[str]]:
        """The keys of each kind of record that the start has here."""
        return {keys for _, keys in self._records}

    def field(self, cls: type, name: str) -> "Place":
        if (cls, name) not in self._children:
            # A state inside a state has no sample here, but it is like the others of its class.
            owners = self._samples.get(cls) or self._template.instances.get(cls, [])
            read = fields_of if form_of(cls) is Form.RECORD else instance_fields
            samples = [fields[name] for fields in map(read, owners) if name in fields]
            hint, is_open = hints_of(cls).get(name), cls not in self._samples
            self._children[cls, name] = Place(self._template, samples, hint, is_open=is_open)
        return self._children[cls, name]

    def item(self, cls: type, index: int) -> "Place":
        """The place of a container's item. In a mapping, 0 is for the keys and 1 for the values."""
        base, is_mapping = native_base(cls), form_of(cls) is Form.MAPPING
        index = min(index, _MAX_RECORD_ITEMS - 1) if base is tuple or is_mapping else 0
        if (cls, index) not in self._children:
            samples: list[Any] = []
            for owner in self._samples.get(cls, ()):
                items = owner.ravel().tolist() if form_of(cls) is Form.NDARRAY else items_of(owner)
                if is_mapping:
                    items = [pair[index] for pair in items]
                elif base is tuple and len(items) <= _MAX_RECORD_ITEMS:
                    items = items[index : index + 1] or items[-1:]
                samples += items
            self._children[cls, index] = Place(
                self._template,
                samples,
                Any if self._hint is tuple else self._hint,
                in_list=base is list or (is_mapping and index == 1),
                is_open=self._is_open,
            )
        return self._children[cls, index]

    def _classes(self, *forms: Form) -> list[type]:
        return [cls for cls in self._samples if form_of(cls) in forms]

    @functools.cached_property
    def _records(self) -> set[tuple[type, frozenset[str]]]:
        classes = self._classes(Form.RECORD)
        return {(cls, usual_keys(sample)) for cls in classes for sample in self._samples[cls]}

    def _object_class(self, keys: frozenset[str]) -> type | None:
        fitting = [cls for cls, usual in self._records if usual == keys]
        if classes := fitting or self._classes(Form.MAPPING):
            return _only(classes)
        if not self._takes_any:
            return None
        is_dict = self._in_list and not self._records
        return self._template.annotated_record(keys) or (dict if is_dict else None)


def _only(classes: list[type]) -> type | None:
    return classes[0] if len(classes) == 1 else None


def _has_one_shape(hint: object) -> bool:
    """Whether all values of this type nest alike, so that the start shows how any must look."""
    arguments = typing.get_args(hint)
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        choices = [argument for argument in arguments if argument is not types.NoneType]
        return len(choices) == 1 and _has_one_shape(choices[0])
    return hint is not Any and tuple not in arguments and all(map(_has_one_shape, arguments))


@functools.lru_cache(1024)
def hints_of(cls: type) -> dict[str, Any]:
    try:
        return {} if cls in JSON_SCALARS else typing.get_type_hints(cls)
    except Exception:  # An annotation that Python never evaluates may be any text.
        return {}
