"""`text % values` and `text.format(...)`, for a text that is known while compiling."""

import operator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.primitives import class_query, elements, precomputed
from boardgames.compiler.reflection import classes, formats

_PLAIN_FIELDS = "only fields such as %d, %3s and {0:>2} can be compiled here; use an f-string"


def percent_format(text: Any, values: Any) -> Any:
    template = _parsed(formats.percent_template, text)

    def with_values(given: Any) -> Any:
        may_be_mapping = hasattr(given, "__getitem__") and not isinstance(given, tuple | str)
        if may_be_mapping and not class_query(classes.is_numpy_scalar, given):
            op.compile_error("% can be compiled only with ints, strings or a tuple of them")
        arguments = given if isinstance(given, tuple) else (given,)
        if op.length_of(arguments) != len(template.fields):
            raise TypeError("the wrong number of values for %")
        return _filled_in(template.fields, arguments, ()) + template.ending

    return op.dispatch(with_values, values)


def brace_format(text: Any, /, *arguments: Any, **named: Any) -> Any:
    template = _parsed(formats.brace_template, text)
    return _filled_in(template.fields, arguments, op.keyword_items(named)) + template.ending


def _parsed(parse: Any, text: Any) -> Any:
    if not op.is_known(text):
        op.compile_error("a template must be known while compiling; write it where it is used")
    template = precomputed(parse, text)
    if template is None:
        op.compile_error(_PLAIN_FIELDS)
    return template


def _filled_in(fields: Any, arguments: Any, named: Any) -> Any:
    if not fields:
        return ""
    before, argument, conversion, spec = fields[0]
    value = _named(named, argument) if isinstance(argument, str) else tuple(arguments)[argument]
    text = op.dispatch(lambda member: format(_converted(member, conversion), spec), value)
    return "".join((before, text, _filled_in(fields[1:], arguments, named)))


def _named(named: Any, wanted: str) -> Any:
    for name, value in elements(named):
        if name == wanted:
            return value
    raise KeyError


def _converted(value: Any, conversion: str) -> Any:
    if conversion == "d":
        if isinstance(value, str):
            raise TypeError("%d of a string")
        return int(value)
    if conversion == "x":
        return operator.index(value)
    return str(value) if conversion == "s" else repr(value) if conversion == "r" else value
