"""Plays the random games that a game is tested on, and checks the basic contracts on the way.

Each step is checked before the next is taken, so these games cannot come from `random_positions`.
"""

import contextlib
import math
import operator
import random
import time
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from boardgames.compiler.hashes.constant_names import register_game
from boardgames.core.evaluator import Evaluator
from boardgames.core.game import AnyGame
from boardgames.core.history import MAX_GAME_PLIES, PositionHistory
from boardgames.core.state import CHANCE, MAX_SCORE, for_player, weight
from boardgames.inspection.frames import with_location
from boardgames.inspection.mutability import holds_opaque
from boardgames.inspection.start import start_position
from boardgames.inspection.value_keys import data_key, value_key
from boardgames.runtime.in_place_check import check_deal_is_kept, check_in_place_play
from boardgames.runtime.purity_contracts import (
    check_player,
    check_state_purity,
    only_filling_caches,
    place_of,
)
from boardgames.testing.position import (
    Position,
    ViolationError,
    bad_value,
    require,
    same_state,
)

MAX_MOVES = 10_000
_PLIES_PER_GAME = 100
_SECONDS_PER_GAME, _MIN_SECONDS = 0.15, 6
_SOLVED_PER_GAME = 400
_OPENINGS_PER_GAME = 50
_IN_PLACE_SECONDS_PER_GAME = 0.05
_NO_MOVES = "the game is unfinished but has no moves; give outcome() a score here, or add a pass"


class Solved(NamedTuple):
    """The first player's exact score: on average, and with the worst and the best luck."""

    position: Position
    mean: Fraction
    low: int
    high: int
    children: list["Solved"]
    """One for each legal move, in their order."""

    def score_for(self, player: int) -> Fraction:
        return for_player(1, player) * self.mean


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
        self._seen: dict[Hashable, Position] = {}
        self._siblings: list[Position] = []
        with Position(game, None).checking("interface"):
            self.start = self._current = Position(game, start_position(game))
            _check_interface(self.start.state, "start()")
            check_in_place_play(game, games, games * _IN_PLACE_SECONDS_PER_GAME)
            check_deal_is_kept(game)
        self._has_cycle = False
        plies = 0
        deadline = time.thread_time() + max(games * _SECONDS_PER_GAME, _MIN_SECONDS)
        # Long games and slow rules get fewer runs, so that any check takes about as long.
        while len(self.endings) < games and plies < games * _PLIES_PER_GAME:
            self.endings.append(self._play_game())
            plies += self.endings[-1].ply
            if time.thread_time() > deadline:
                break
        self.positions = sorted(self._seen.values(), key=lambda position: position.ply)
        """They are sorted by ply, so that the first failure has the fewest moves."""
        self.unfinished = [pos for pos in self.positions if pos.state.outcome() is None]
        self.choices = [pos for pos in self.unfinished if pos.state.player != CHANCE]
        """The positions in which a player moves, and not chance."""
        with self.start.checking("ends"):
            require(
                self._has_cycle or game.repetitions or self.scores,
                f"no random game has ended within {MAX_GAME_PLIES:,} moves, and no position has "
                "come back; let outcome() give a score when the game is over",
            )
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
        children = _checked_children(position)
        with position.checking("repetitions"):
            history = PositionHistory(self.game, position.state)
        while True:
            self._seen.setdefault(position.identity, position)
            self._has_cycle |= position.identity in earlier
            earlier.add(position.identity)
            self._has_cycle |= history.draw_reason() == "repetition"
            if not children or history.draw_reason() or position.ply >= MAX_GAME_PLIES:
                return position
            self._siblings += children
            position = self._rng.choice(children)
            children = _checked_children(position)
            history.append(position.state)

    @cached_property
    def scores(self) -> set[int]:
        """Those with which `outcome()` ended a game, or would have after another move."""
        return {pos.state.outcome() for pos in self.endings + self._siblings} - {None}

    def similar_positions(self) -> list[Position]:
        """Returns many openings and siblings, among which a faulty key is likely to collide."""
        openings = [self.start]
        for position in self.visit(openings):
            if len(openings) < self._game_count * _OPENINGS_PER_GAME:
                openings += position.children()
        return sorted(openings + self._siblings, key=lambda position: position.ply)

    @cached_property
    def solved(self) -> list[Solved]:
        """Late positions, solved by brute force without any hook. None leads to a cycle."""
        solved: dict[Hashable, Solved] = {}
        for ending in self.endings:
            limit = len(solved) + _SOLVED_PER_GAME
            position: Position | None = ending
            while position is not None and _solve(position, solved, limit, set()):
                position = position.parent
        return sorted(solved.values(), key=lambda entry: entry.position.ply)


def _solve(
    position: Position, solved: dict[Hashable, Solved], limit: int, path: set[Hashable]
) -> Solved | None:
    """Solves the position and all that follow. Gives up at a cycle, or past `limit` entries."""
    state, identity = position.state, position.identity
    if identity in solved:
        return solved[identity]
    if len(solved) >= limit or identity in path or len(path) == _SOLVED_PER_GAME:
        return None
    with position.checking("moves"):
        children = position.children()
        require(children or state.outcome() is not None, _NO_MOVES)
    path.add(identity)
    below = []
    for child in children:
        if (entry := _solve(child, solved, limit, path)) is None:
            return None
        below.append(entry)
    path.remove(identity)
    if not below:
        outcome = int(state.outcome())
        return solved.setdefault(
            identity, Solved(position, Fraction(outcome), outcome, outcome, [])
        )
    _, means, lows, highs, _ = zip(*below, strict=True)
    if state.player == CHANCE:
        weights = [Fraction(float(weight(state, child.move))) for child in children]
        mean = Fraction(sum(map(operator.mul, means, weights)), sum(weights))
        solved[identity] = Solved(position, mean, min(lows), max(highs), below)
    else:
        best = min if state.player else max
        solved[identity] = Solved(position, best(means), best(lows), best(highs), below)
    return solved[identity]


def _checked_children(position: Position) -> list[Position]:
    """Checks all that playing relies on, and returns the position's children."""
    state = position.state
    with position.checking("scores"):
        with only_filling_caches(state, "outcome"):
            outcome = state.outcome()
        if not (outcome is None or _is_score(outcome)):
            meaning = "the first player's score, whose negative is the second player's"
            raise bad_value(
                "outcome() gives", outcome, f"None or one int within ±{MAX_SCORE}: {meaning}"
            )
    with position.checking("moves"):
        require(outcome is None or position.ply, "the game is over before it starts")
        if outcome is None:
            with only_filling_caches(state, "moves"):
                _check_moves(state)
        steps = check_state_purity(state)
    if outcome is None and state.player == CHANCE:
        with position.checking("chance"), only_filling_caches(state, "weight"):
            _check_weights(position)
    children = [position.child(step.move, step.first) for step in steps]
    source = with_location("play()", place_of(state, "play"))
    for child in children:
        with child.checking("interface"):
            _check_interface(child.state, source)
    if steps:
        with children[0].checking("repeatable"):
            _check_equal(steps[0].first, steps[0].second)
    return children


def _is_score(outcome: Any) -> bool:
    """A whole float will do, as the sign of a sum over numpy's default board is one."""
    is_number = isinstance(outcome, Real) and not isinstance(outcome, bool)
    return is_number and abs(float(outcome)) <= MAX_SCORE and float(outcome).is_integer()


def _check_interface(state: Any, source: str) -> None:
    for method in ("moves", "play", "outcome"):
        if not callable(getattr(state, method, None)):
            raise ViolationError(f"{source} gives {state!r:.80}, which has no {method}() method")
    require(hasattr(state, "player"), "a state needs a field or property named player")
    check_player(state)


def _check_equal(first: Any, second: Any) -> None:
    """Checks the two states that playing one move twice gave."""
    if not same_state(first, second):
        raise ViolationError(
            "playing a move twice gives states that are not equal; let any __eq__ go by the data, "
            "and do not deepcopy a marker such as object(), which an Enum can replace"
        )
    if hash(value_key(first)) != hash(value_key(second)) and not holds_opaque(first):
        raise ViolationError("equal states must hash alike; mend __hash__, or remove it")


def _check_weights(position: Position) -> None:
    for move in position.state.moves():
        given: object = weight(position.state, move)
        require(
            isinstance(given, Real) and 0 < float(given) < math.inf,
            f"weight() gives {given!r:.80} for {position.name(move)}; it must be a positive "
            "number, so leave out of moves() what cannot happen",
        )
        require(given == weight(position.state, move), "weight() differs the second time")


def _check_moves(state: Any) -> None:
    given = state.moves()
    require(given is not None, "moves() gives None; return a list, or yield each move")
    moves = list(islice(given, MAX_MOVES + 1))
    require(moves, _NO_MOVES)
    require(len(moves) <= MAX_MOVES, f"moves() gives more than {MAX_MOVES} moves")
    is_none = any(move is None for move in moves)
    require(not is_none, "None cannot be a move; write a pass as -1, for example")
    keys = list(map(value_key, moves))
    if 2 * len(set(map(hash, keys))) < len(keys):  # Moves with no hash would take quadratic time.
        keys = list(map(data_key, moves))
    if len(set(keys)) < len(keys):
        raise ViolationError(f"moves() gives a move twice: {moves!r:.80}")
