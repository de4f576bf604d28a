"""Writes short programs about numpy arrays, copies, play in place, templates and tested lists.

Most mixes of arrays and operations are errors in numpy. So the writer runs each line as it adds it,
and tries another if that raises for many inputs. Compiled code must raise for the few that remain.
"""

import functools
import math
import random
import re
import warnings
from textwrap import indent

import numpy as np

from random_programs import array_templates as templates
from random_programs.templates import CHOICE

CALLS = 16
_HOLE = re.compile(r"\$([a-z]+)")
_MOST_FAILURES = 3
_ATTEMPTS = 200


@functools.cache
def _prelude():
    names = {"__name__": __name__}
    exec(templates.PRELUDE, names)
    return names


def _function(lines, result, parameters="a, b"):
    return f"def main({parameters}):\n" + indent("\n".join([*lines, f"return {result}"]), "    ")


class ArrayWriter:
    def __init__(self, seed):
        # Only random() is promised to give the same sequence in every version of Python.
        self.random = random.Random(seed).random
        numbers = range(-9, 10)
        self.inputs = [(self.pick(numbers), self.pick(numbers)) for _ in range(CALLS)]
        self.arrays = []

    def pick(self, options):
        return options[int(self.random() * len(options))]

    def chance(self, probability):
        return self.random() < probability

    def fill(self, text):
        def hole(match):
            if match[1] in templates.HOLES:
                return self.fill(self.pick(templates.HOLES[match[1]]))
            return (
                self.arrays[-1] if match[1] == "x" or self.chance(0.5) else self.pick(self.arrays)
            )

        return _HOLE.sub(hole, CHOICE.sub(lambda match: self.pick(match[1].split(";")), text))

    def results(self, text):
        """What the program returns, for each input for which it does not raise."""
        names, results = dict(_prelude()), {}
        with warnings.catch_warnings(action="ignore"):
            exec(text, names)
            for failures, inputs in enumerate(self.inputs):
                if failures - len(results) > _MOST_FAILURES:
                    break
                try:
                    state = [names["State"]()] if "State" in names else []
                    results[failures] = names["main"](*state, *inputs)
                except Exception:
                    continue
        return results

    def working(self, write, wanted=object):
        """Calls `write`, which gives a program and a piece of it, until the program works."""
        for _ in range(_ATTEMPTS):
            text, piece = write()
            results = self.results(text).values()
            if len(results) >= CALLS - _MOST_FAILURES and all(
                isinstance(x, wanted) for x in results
            ):
                return piece
        return None

    def literal(self, shape, dtype):
        unsigned = "uint" in dtype or dtype == "bool"
        numbers = [0, 0, 0, 1, 1, 2, 3, 100, 127] + ([] if unsigned else [-1, -1, -2, -128])
        numbers += [0.5, -0.0] if "float" in dtype else []
        numbers += (
            [2**53 + 1, 2**63 - 1] if dtype in ("int", "np.uint64") and self.chance(0.1) else []
        )
        items = [self.pick(numbers) for _ in range(math.prod(shape))]
        return f"np.array({items}, {dtype}).reshape({shape})"

    def constant(self, shape, dtype):
        return self.pick(templates.ARRANGEMENTS if shape else ["{}"]).format(
            self.literal(shape, dtype)
        )

    def table(self):
        """Three arrays, which may differ in their dtypes."""
        shape, dtype = self.pick(templates.SHAPES), self.pick(templates.DTYPES)
        last = self.pick(templates.DTYPES) if self.chance(0.05) else dtype
        return ", ".join(self.constant(shape, each) for each in (dtype, dtype, last))

    def with_arrays(self):
        head, lines = f"TABLE = {self.table()}\n", []

        def add(template, result="None", wanted=object):
            guarded = result == "None" and self.chance(0.2)

            def write():
                line = self.fill(template)
                if guarded and self.results(head + _function([*lines, line], result)):
                    line = (
                        f"try:\n{indent(line, '    ')}\nexcept (IndexError, ValueError):\n    a = 0"
                    )
                return head + _function([*lines, line], result), line

            if line := self.working(write, wanted):
                lines.append(line)
            return line

        changes = self.chance(0.45)
        lines.append("m = TABLE[a % 3]" + self.fill("`.copy();.copy('K')`") * changes)
        self.arrays = ["m"]
        for name in "vw"[: self.pick([0, 1, 1, 1, 2] if changes else [1, 1, 1, 2])]:
            kind = "$view" if self.chance(0.4 if changes else 0.15) else "$array"
            if add(f"{name} = {kind}", name, np.ndarray):
                self.arrays.append(name)
        if changes:
            add("$change")
        observed = self.arrays if changes else self.arrays[-1:]
        if not changes and self.chance(0.5) and add("answer = $answer", "answer"):
            observed = ["answer"]
        return head + _function(lines, ", ".join([*observed, "a"]))

    def with_state(self):
        shape, dtype = self.pick(templates.SHAPES[:-2]), self.pick(templates.DTYPES)
        board, extra = self.constant(shape, dtype), self.pick(templates.EXTRAS)
        self.arrays = ["m"]

        def write():
            lines = ["m = self.board", self.fill("`$change;$change;self.board = $turn`")]
            if extra != "None":
                lines.append(self.fill("`self.extra[0][0] += 1;self.extra[0, 1].append(a)`"))
            body = indent("\n".join(lines), " " * 8)
            text = templates.STATE.format(board=board, extra=extra, body=body)
            result = self.fill(
                "`after;after, state;position_hash(1, after), position_hash(1, state)`"
            )
            play = self.fill("after = successor(`state;state;successor(state, b % 2)`, a % 2)")
            text += _function([play], result, "state, a, b")
            return text, text

        return self.working(write)

    def with_copies(self):
        def write():
            (graph, paths), (part, change) = self.pick(templates.GRAPHS), self.pick(templates.PARTS)
            lines = [f"p = {part}", self.fill(f"q = `p;p if a > 0 else {part};{part}`")]
            lines += [self.fill(f"old = {graph}"), self.fill("new = $copier(old)")]
            for _ in range(2):
                lines.append(change.format(self.pick(["old", "new", "new"]) + self.pick(paths)))
            result = ", ".join(root + path for root in ("old", "new") for path in paths)
            return (text := _function(lines, f"[{result}]")), text

        return self.working(write)

    def with_text(self):
        def write():
            values = [self.fill("$value") for _ in range(self.pick([1, 2, 3]))]
            if self.chance(0.5):
                fields = [self.fill("$literal$percent") for _ in values]
                given = ", ".join(values)
                call = f"{''.join(fields)!r} % ({given})"
            else:
                names = [self.pick(range(len(values))) if self.chance(0.3) else "" for _ in values]
                fields = [self.fill(f"$literal{{{name}$brace}}") for name in names]
                call = f"{''.join(fields)!r}.format({', '.join(values)})"
            return (text := _function([], call)), text

        return self.working(write)

    def with_tested_list(self):
        def write():
            finder = self.fill(self.pick(templates.FINDERS))
            given = {name: pair for name, pair in templates.GIVEN.items() if name in finder}
            call = f"find(a, b, {', '.join(given)})"
            test = self.fill(self.pick(templates.TESTS)).replace("CALL", call)
            text = templates.TESTED.format(
                names=", ".join(given),
                finder=indent(finder, "    "),
                setup="\n".join(f"    {name} = {new}" for name, (new, _) in given.items()),
                test=indent(test, "    "),
                observed=", ".join(shown for _, shown in given.values()),
            )
            return text, text

        text = self.working(write)
        # By design, compiled code may miss an exception that nothing catches.
        self.inputs = [self.inputs[number] for number in self.results(text)]
        return text


def array_program(seed):
    """The text of `main` and what it needs beyond the prelude, and the inputs to call it with."""
    writer = ArrayWriter(seed)
    topics = [writer.with_arrays] * 14 + [writer.with_state] * 2 + [writer.with_copies] * 2
    topics += [writer.with_text, writer.with_tested_list]
    while (text := writer.pick(topics)()) is None:
        pass
    return text, writer.inputs
