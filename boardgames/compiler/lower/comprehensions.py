"""Lowers comprehensions and `for` loops."""

import ast
from collections.abc import Callable

from boardgames.compiler import intrinsics
from boardgames.compiler.library.containers import lists
from boardgames.compiler.lower import tree
from boardgames.compiler.lower.expressions import ExpressionLowerer, all_of, call
from boardgames.compiler.lower.scopes import Comprehension
from boardgames.compiler.lower.tree import Assign, Constant, If, Local, Node, Sequence, none


class ComprehensionLowerer(ExpressionLowerer):
    def comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Node:
        steps: list[Node] = []
        source = self.save(self.iterable(node.generators[0].iter), steps)
        outer, self.scope = self.scope, self.scopes.of[node]
        steps += self.allocate_cells()
        if isinstance(node, ast.DictComp):
            result = self.save(call(dict), steps)
            pair = (node.key, node.value) if node.value else (None, node.key)  # `**` has no value
            add = self._add_to_dict(result(), *pair)
        elif isinstance(node, ast.ListComp) and is_one_for_each(node):
            count = self.save(call(intrinsics.static_length, source()), steps)
            result, index = self.save(call(lists.list_for, count()), steps), self.temporary()
            steps.append(Assign(index, Constant(0)))
            item = self.value(node.elt)
            add = Assign(index, call(lists.fill_next, result(), count(), Local(index), item))
        elif isinstance(node, ast.ListComp) and _ends_in_filter(node):
            result = self.save(call(list), steps)
            *outer_loops, last = node.generators
            items = self.iterable(last.iter) if outer_loops else source()
            add = self._filtering_loop(node, items, result)
            node = ast.ListComp(node.elt, outer_loops)
        else:
            is_list = isinstance(node, ast.ListComp)
            result = self.save(call(list if is_list else set), steps)
            names = ("append", "extend") if is_list else ("add", "update")
            add = self._add_item(result(), node.elt, *names)
        steps.append(self.nested_loops(node, source(), add))
        self.scope = outer
        return Sequence([*steps, result()])

    def _filtering_loop(self, node: ast.ListComp, items: Node, result: Callable[[], Node]) -> Node:
        """Lowers the last loop of a list comprehension, where that has a filter."""
        steps: list[Node] = []
        last, source = node.generators[-1], self.save(items, steps)
        count = self.save(call(intrinsics.static_length, source()), steps)
        test = all_of(list(map(self.test, last.ifs)))
        add = If(test, call(lists.append_reserved, result(), count(), self.value(node.elt)), none())
        steps += [call(lists.reserve_for, result(), count()), self.loop(last.target, source(), add)]
        steps[-1].line = last.iter.lineno
        return Sequence(steps)

    def nested_loops(self, node: Comprehension, source: Node, innermost: Node) -> Node:
        for part in reversed(node.generators):
            if part.ifs:
                innermost = If(all_of(list(map(self.test, part.ifs))), innermost, none())
            iterable = source if part is node.generators[0] else self.iterable(part.iter)
            innermost = self.loop(part.target, iterable, innermost)
            innermost.line = part.iter.lineno
        return innermost

    def loop(self, target: ast.expr, iterable: Node, body: Node) -> Node:
        item = self.temporary()
        return tree.For(item, iterable, Sequence([self.assign(target, Local(item)), body, none()]))


def is_one_for_each(node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> bool:
    """Whether a comprehension has one item for each of its source's."""
    return len(node.generators) == 1 and not (
        node.generators[0].ifs or type(node.elt) is ast.Starred
    )


def _ends_in_filter(node: ast.ListComp) -> bool:
    return bool(node.generators[-1].ifs) and type(node.elt) is not ast.Starred
