"""A position that knows the moves that lead to it, so that a failure can be reproduced."""

import contextlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

from boardgames.core.game import AnyGame
from boardgames.errors import EndlessCallError, ImpureRulesError
from boardgames.inspection.frames import is_author_module
from boardgames.inspection.mutability import holds_opaque, snapshot
from boardgames.inspection.successor import successor
from boardgames.inspection.value_keys import data_key, same_value, with_caches_filled
from boardgames.registry.plugins.tracebacks import describe_error


class ContractError(AssertionError):
    """A game breaks `contract` in the position after `moves`."""

    def __init__(self, contract: str, problem: str, moves: tuple[str, ...]) -> None:
        super().__init__(contract, problem, moves)
        self.contract = contract
        self.problem = problem
        self.moves = moves

    def __str__(self) -> str:
        where = f"\n{describe_moves(self.moves)}" if self.moves else ""
        return f"{self.contract}: {self.problem}{where}"


class ViolationError(Exception):
    """Raised by a check. `Position.checking` adds the contract and the position."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ViolationError(problem)


def is_int(value: object) -> bool:
    """Whether it is Python's int or numpy's, and no bool."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def same_state(one: Any, other: Any) -> bool:
    """Whether two states are equal, as far as their parts can be read."""
    if same_value(one, other):
        return True
    if type(one) is not type(other):
        return False
    if same_value(with_caches_filled(one), with_caches_filled(other)):
        return True
    return holds_opaque(one) and snapshot(one) == snapshot(other)


def bad_value(subject: str, value: object, requirement: str) -> ViolationError:
    return ViolationError(f"{subject} {value!r:.80}; it must be {requirement}")


def describe_moves(moves: tuple[str, ...]) -> str:
    return f"after the moves: {' '.join(moves)}" if moves else "in the start position"


@dataclass(frozen=True, eq=False)
class Position:
    """A state, with a link to the position and the move that it came from."""

    game: AnyGame
    state: Any  # it may break the `State` interface, which is what the checks find out
    parent: "Position | None" = None
    move: Any = None
    ply: int = 0

    @cached_property
    def identity(self) -> Hashable:
        """A key of all the state's data. The author's `==` may be faulty, or come with no hash."""
        return data_key(self.state)

    def child(self, move: object, state: object) -> "Position":
        return Position(self.game, state, self, move, self.ply + 1)

    def children(self) -> list["Position"]:
        """Returns the position after each legal move, or none if the game is over."""
        if self.state.outcome() is not None:
            return []
        return [self.child(move, successor(self.state, move)) for move in self.state.moves()]

    def name(self, move: object) -> str:
        """Returns the move's notation, or its `repr` if `format_move` fails."""
        try:
            return str(self.game.format_move(self.state, move))
        except Exception:
            return repr(move)

    def history(self) -> tuple[str, ...]:
        names = []
        position = self
        while position.parent is not None:
            names.append(position.parent.name(position.move))
            position = position.parent
        return tuple(reversed(names))

    def where(self) -> str:
        return describe_moves(self.history())

    @contextlib.contextmanager
    def checking(self, contract: str) -> Iterator[None]:
        """Turns any error in the block into a `ContractError` for this contract and position."""
        try:
            yield
        except (ContractError, EndlessCallError):
            raise
        except ImpureRulesError as error:
            raise ContractError(error.contract, str(error), self.history()) from None
        except ViolationError as error:
            raise ContractError(contract, str(error), self.history()) from None
        except Exception as error:
            problem = describe_error(error, is_author_module)
            raise ContractError(contract, problem, self.history()) from error
