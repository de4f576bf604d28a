"""Recognises endless play in a state that counts or lists its moves, and so never comes back.

The rules may read such a counter, as for a limit of their own. So a cycle of the other fields is a
draw only if going round it is seen to change nothing else, for as long as the game may last.
"""

from collections.abc import Hashable, Sequence
from itertools import cycle, islice, pairwise

from boardgames.core.state import CHANCE, AnyState
from boardgames.inspection.structure import named_fields, structure_of
from boardgames.inspection.successor import successor
from boardgames.inspection.value_keys import data_key, with_caches_filled


def repeats_but_for_counters(states: Sequence[AnyState], occurrences: int, plies_left: int) -> bool:
    """Whether one of these successive states recurs so often, in a cycle that play can stay in."""
    if any(state.player == CHANCE for state in states) or not (counters := _counters(states)):
        return False
    keys = [_key(state, counters) for state in states]
    # If only the turn changes, the counter is the position itself, as in a long race.
    if len(set(keys)) <= 2 or keys.count(keys[-1]) < occurrences:
        return False
    first = max(index for index, key in enumerate(keys[:-1]) if key == keys[-1])
    steps = []
    for before, after in pairwise(range(first, len(states))):
        children = (successor(states[before], move) for move in states[before].moves())
        fitting = (at for at, child in enumerate(children) if _key(child, counters) == keys[after])
        steps.append((next(fitting, -1), keys[after]))
    state = states[-1]
    for index, key in islice(cycle(steps), plies_left):
        if not 0 <= index < len(moves := list(state.moves())):
            return False
        state = successor(state, moves[index])
        if state.outcome() is not None or _key(state, counters) != key:
            return False
    return True


def _counters(states: Sequence[AnyState]) -> set[str]:
    """The fields that grow with every move or every pair of moves."""
    sizes = [
        {
            name: value if isinstance(value, int) else len(value)
            for name, value in (named_fields(state) or {}).items()
            if isinstance(value, int | list | tuple | str)
        }
        for state in states
    ]
    return {
        name
        for name in set(sizes[0]).intersection(*sizes)
        if all(early[name] < late[name] for early, late in zip(sizes, sizes[2:], strict=False))
    }


def _key(state: AnyState, counters: set[str]) -> Hashable:
    fields = named_fields(with_caches_filled(state)) or {}
    items = () if isinstance(state, tuple) else tuple(structure_of(state).items)
    return data_key((items, tuple(fields[name] for name in fields if name not in counters)))
