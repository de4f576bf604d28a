"""Plays the random games that a game is tested on, and checks the basic contracts on the way.

Each step is checked before the next is taken, so these games cannot come from `random_positions`.
"""

import contextlib
import math
import operator
import random
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from boardgames.compiler.hashes.constant_names import register_game
from boardgames.core.evaluator import Evaluator
from boardgames.core.game import AnyGame
from boardgames.core.history import PositionHistory
from boardgames.core.state import CHANCE, MAX_SCORE, for_player, weight
from boardgames.inspection.start import start_position
from boardgames.runtime.context import MAX_PLY
from boardgames.runtime.purity_contracts import check_state_purity
from boardgames.testing.position import Position, ViolationError, bad_value, is_int, require

MAX_MOVES = 10_000
_PLIES_PER_GAME = 100
_SOLVED_PER_GAME = 400
_OPENINGS_PER_GAME = 50
_NO_MOVES = "the game is unfinished but has no moves; give outcome() a score here, or add a pass"


class Solved(NamedTuple):
    """The first player's exact score: on average, and with the worst and the best luck."""

    position: Position
    mean: Fraction
    low: int
    high: int


class Sample:
    """Seeded random games. Raises a `ContractError` if the rules break down while playing them."""

    def __init__(
        self, game: AnyGame, games: int, seed: int, evaluators: Iterable[Evaluator[Any]]
    ) -> None:
        self.game = game
        register_game(game)
        self.endings: list[Position] = []
        self._rng = random.Random(seed)
        self._game_count = games
        self._seen: dict[Any, Position] = {}
        self._siblings: list[Position] = []
        with Position(game, None).checking("interface"):
            self.start = self._current = Position(game, start_position(game))
        plies = 0
        # Long games get fewer runs, so that a check takes about as long on any board.
        while len(self.endings) < games and plies < games * _PLIES_PER_GAME:
            self.endings.append(self._play_game())
            plies += self.endings[-1].ply
        self.positions = sorted(self._seen.values(), key=lambda position: position.ply)
        """They are sorted by ply, so that the first failure has the fewest moves."""
        self.unfinished = [pos for pos in self.positions if pos.state.outcome() is None]
        self.choices = [pos for pos in self.unfinished if pos.state.player != CHANCE]
        """The positions in which a player moves, and not chance."""
        self.has_chance = len(self.choices) < len(self.unfinished)
        with self.checking("evaluator"):
            self.evaluators = [one for one in (game.evaluator(), *evaluators) if one is not None]

    @contextlib.contextmanager
    def checking(self, contract: str) -> Iterator[None]:
        """Turns any error in the block into a `ContractError` in the position being visited."""
        self._current = self.start
        try:
            yield
        except Exception:
            with self._current.checking(contract):
                raise

    def visit(self, positions: Iterable[Position]) -> Iterator[Position]:
        """Yields each position, and meanwhile has `checking` report any error there."""
        for position in positions:
            self._current = position
            yield position
        self._current = self.start

    def _play_game(self) -> Position:
        position, earlier = self.start, set()
        with position.checking("repetitions"):
            history = PositionHistory(self.game, position.state)
        while True:
            children = _checked_children(position)
            self._seen.setdefault(position.state, position)
            if not children or history.draw_reason():
                return position
            self._siblings += children
            earlier.add(position.state)
            for child in children:
                if child.state in earlier and self.game.repetitions is None:
                    with child.checking("ends"):
                        raise ViolationError(
                            "a position comes back, so a game can go on for ever; count moves "
                            "in the state and end the game at a limit, or set repetitions = 3"
                        )
            position = self._rng.choice(children)
            history.append(position.state)
            with position.checking("ends"):
                ends = position.ply <= MAX_PLY or self.game.repetitions
                require(ends, f"a game is still going after {MAX_PLY} moves")

    def similar_positions(self) -> list[Position]:
        """Returns many openings and siblings, among which a faulty key is likely to collide."""
        openings = [self.start]
        for position in self.visit(openings):
            if len(openings) < self._game_count * _OPENINGS_PER_GAME:
                openings += position.children()
        return sorted(openings + self._siblings, key=lambda position: position.ply)

    @cached_property
    def solved(self) -> dict[Any, Solved]:
        """Late positions, solved by brute force without any hook. None leads to a repetition."""
        solved: dict[Any, Solved] = {}
        for ending in self.endings:
            limit = len(solved) + _SOLVED_PER_GAME
            position: Position | None = ending
            while position is not None and _solve(position, solved, limit, _SOLVED_PER_GAME):
                position = position.parent
        return dict(sorted(solved.items(), key=lambda item: item[1].position.ply))

    def exact_score(self, state: Any, player: int) -> Fraction:
        return for_player(1, player) * self.solved[state].mean


def _solve(position: Position, solved: dict[Any, Solved], limit: int, depth: int) -> bool:
    """Solves the position and all that follow. Returns False if that exceeds `limit` entries."""
    state = position.state
    if state in solved:
        return True
    if len(solved) >= limit or depth == 0:
        return False
    with position.checking("moves"):
        children = position.children()
        require(children or state.outcome() is not None, _NO_MOVES)
    for child in children:
        if not _solve(child, solved, limit, depth - 1):
            return False
    below = [solved[child.state] for child in children]
    if not below:
        outcome = state.outcome()
        solved[state] = Solved(position, Fraction(outcome), outcome, outcome)
        return True
    _, means, lows, highs = zip(*below, strict=True)
    if state.player == CHANCE:
        weights = [Fraction(float(weight(state, child.move))) for child in children]
        mean = Fraction(sum(map(operator.mul, means, weights)), sum(weights))
        solved[state] = Solved(position, mean, min(lows), max(highs))
    else:
        best = min if state.player else max
        solved[state] = Solved(position, best(means), best(lows), best(highs))
    return True


def _checked_children(position: Position) -> list[Position]:
    """Checks all that playing relies on, and returns the position's children."""
    state = position.state
    with position.checking("interface"):
        _check_interface(state, "start()")
    with position.checking("immutable"):
        _check_hashable(state, "a state")
    with position.checking("scores"):
        outcome = state.outcome()
        if not (outcome is None or (is_int(outcome) and abs(outcome) <= MAX_SCORE)):
            meaning = "the first player's score, whose negative is the second player's"
            raise bad_value(
                "outcome() gives", outcome, f"None or one int within ±{MAX_SCORE}: {meaning}"
            )
    with position.checking("moves"):
        require(outcome is None or position.ply, "the game is over before it starts")
        if outcome is None:
            _check_moves(state)
        steps = check_state_purity(state)
    if outcome is None and state.player == CHANCE:
        with position.checking("chance"):
            _check_weights(position)
    children = [position.child(step.move, step.first) for step in steps]
    for child, (_, first, second) in zip(children, steps, strict=True):
        with child.checking("interface"):
            _check_interface(first, "play()")
        with child.checking("immutable"):
            _check_hashable(first, "a state")
            if not (first == second and hash(first) == hash(second)):
                raise ViolationError("states with the same fields must be equal and hash alike")
    return children


def _check_interface(state: Any, source: str) -> None:
    for method in ("moves", "play", "outcome"):
        if not callable(getattr(state, method, None)):
            raise ViolationError(f"{source} gives {state!r:.80}, which has no {method}() method")
    require(hasattr(state, "player"), "a state needs a field or property named player")
    if not (isinstance(state.player, int) and state.player in (0, 1, CHANCE)):
        raise bad_value("player is", state.player, "0 or 1, or CHANCE")


def _check_weights(position: Position) -> None:
    for move in position.state.moves():
        given: object = weight(position.state, move)
        require(
            isinstance(given, Real) and 0 < float(given) < math.inf,
            f"weight() gives {given!r:.80} for {position.name(move)}; it must be a positive "
            "number, so leave out of moves() what cannot happen",
        )
        require(given == weight(position.state, move), "weight() differs the second time")


def _check_hashable(value: object, what: str) -> None:
    try:
        hash(value)
    except TypeError as error:
        raise ViolationError(
            f"{what} must be hashable ({error}); build it from tuples and numbers"
        ) from None


def _check_moves(state: Any) -> None:
    given = state.moves()
    require(given is not None, "moves() gives None; return a list, or yield each move")
    moves = list(islice(given, MAX_MOVES + 1))
    require(moves, _NO_MOVES)
    require(len(moves) <= MAX_MOVES, f"moves() gives more than {MAX_MOVES} moves")
    _check_hashable(tuple(moves), "a move")
    require(None not in moves, "None cannot be a move; write a pass as -1, for example")
    require(len(set(moves)) == len(moves), f"moves() gives a move twice: {moves!r:.80}")
