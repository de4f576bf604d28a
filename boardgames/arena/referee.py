"""Plays one game of a match. This is what runs in a worker."""

import random
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from boardgames.arena.entrants import Entrant
from boardgames.core.course import Course
from boardgames.core.errors import EndlessCallError, ImpureRulesError, RulesError, SearcherError
from boardgames.core.game import AnyGame
from boardgames.play.dice import roll
from boardgames.play.levels import RANDOM
from boardgames.play.players import Player
from boardgames.play.record import FORFEIT, MAX_MOVES, Ending, GameRecord, Seat, winning_seat
from boardgames.registry.catalog import catalog
from boardgames.registry.faults import describe_fault
from boardgames.search.vetting import vet

_KEPT_PLAYERS = 16
_MAX_DETAIL = 1000
_kept = threading.local()


class GameId(NamedTuple):
    """Games 1 and 2 of a pairing share the first opening; `a` has the first seat in odd games."""

    a: str
    b: str
    number: int

    @property
    def opening(self) -> int:
        return (self.number - 1) // 2

    @property
    def seat_of_a(self) -> int:
        return (self.number - 1) % 2


@dataclass(frozen=True, kw_only=True)
class Fixture:
    """All that decides one game."""

    id: GameId
    game: str
    options: Mapping[str, Any]
    seats: tuple[Entrant, Entrant]
    seed: int
    opening_plies: int
    so_far: tuple[str, ...] | None = None
    """If set, play only the move after these, so that a dying process has one player to blame."""
    dead: bool = False
    """The player to move after `so_far` takes its process down, and forfeits."""


class Played(NamedTuple):
    record: GameRecord
    finished: bool
    winner: int | None
    interpreted: frozenset[str] = frozenset()
    """The players that searched as plain Python although they were to be compiled."""


def play(fixture: Fixture) -> Played:
    return _Referee(catalog().game(fixture.game, fixture.options), fixture).play()


def random_opening(game: AnyGame, seed: int, number: int, plies: int) -> list[Any]:
    """Random moves that leave nobody a finishing move; fewer than `plies` if there are no more.

    Rolls come on top of that.
    """
    dice = random.Random(f"{seed} opening {number}")
    course = Course(game, game.start())
    line: list[Any] = []
    while len(line) < plies + course.rolls and course.outcome() is None:
        if course.chance_to_move:
            moves = [roll(course.state, (seed, number), course.rolls)]
        else:
            moves = list(course.state.moves())
            dice.shuffle(moves)
        for move in moves:
            course.play(move)
            if _far_from_over(course):
                line.append(move)
                break
            course.pop()
        else:
            break
    return line


def _far_from_over(course: Course[Any]) -> bool:
    state = course.state
    return course.outcome() is None and all(
        state.play(it).outcome() is None for it in state.moves()
    )


class _ForfeitError(Exception):
    pass


class _Referee:
    def __init__(self, game: AnyGame, fixture: Fixture) -> None:
        self.game = game
        self.fixture = fixture
        vet(game)
        self.course = Course(game, game.start())
        self.moves: list[Any] = []
        self.players: dict[int, Player] = {}
        self.interpreted: set[str] = set()

    @property
    def state(self) -> Any:
        return self.course.state

    def play(self) -> Played:
        fixture = self.fixture
        for move in random_opening(
            self.game, fixture.seed, fixture.id.opening, fixture.opening_plies
        ):
            self._make(move)
        for text in (fixture.so_far or ())[len(self.moves) :]:
            self._make(self.game.parse_move(self.state, text))
        while self.course.outcome() is None:
            if self.course.chance_to_move:  # by the opening, so that a pair of games has one luck
                self._make(roll(self.state, (fixture.seed, fixture.id.opening), self.course.rolls))
                continue
            try:
                self._make(self._ask(self.state.player))
            except _ForfeitError as error:
                return self._played(Ending(FORFEIT, self.state.player, str(error)))
            if fixture.so_far is not None:
                break
        return self._played(None)

    def _make(self, move: Any) -> None:
        if len(self.moves) == MAX_MOVES:
            raise RulesError(f"a game of {self.game.name} has not ended after {MAX_MOVES:,} moves")
        self.moves.append(move)
        self.course.play(move)

    def _ask(self, seat: int) -> Any:
        if self.fixture.dead:
            raise _ForfeitError("crashed its worker process")
        entrant = self.fixture.seats[seat]
        if not list(self.state.moves()):
            raise RulesError(f"an unfinished game of {self.game.name} has no legal move")
        try:
            player = self._player(seat)
            result = player.choose(self.state, history=self.course.history)
        except (EndlessCallError, ImpureRulesError):
            raise  # every later game would go the same way
        except SearcherError as error:
            raise _ForfeitError(f"{error.offence}: {_describe(error)}") from None
        except (Exception, SystemExit) as error:
            _kept_players().pop(self._key(entrant), None)  # it may be left in any state
            raise _ForfeitError(f"crashed: {_describe(error)}") from None
        searched = player.level is not RANDOM and result.nodes > 0
        if searched and entrant.spec.compiled and not result.compiled:
            self.interpreted.add(entrant.name)
        return result.best_move

    def _player(self, seat: int) -> Player:
        """Making a player costs more than a short game, so a worker keeps and resets them."""
        if seat not in self.players:
            entrant, kept = self.fixture.seats[seat], _kept_players()
            dice = random.Random(f"{self.fixture.seed} game {self.fixture.id.number} {seat}")
            seed = dice.getrandbits(63)
            # Made with a fixed seed, so that nothing is left of whichever game came first here.
            player = kept.pop(self._key(entrant), None) or Player(self.game, entrant.spec, 0)
            kept[self._key(entrant)] = self.players[seat] = player
            if len(kept) > _KEPT_PLAYERS:
                del kept[next(iter(kept))]
            player.prepare()
            player.reset(seed)
        return self.players[seat]

    def _key(self, entrant: Entrant) -> str:
        return repr((self.fixture.game, self.fixture.options, entrant))

    def _played(self, ending: Ending | None) -> Played:
        first, second = (Seat(it.name, it.spec.to_dict()) for it in self.fixture.seats)
        record = GameRecord.of(self.game, self.game.start(), (first, second), self.moves, ending)
        outcome = self.course.outcome()
        finished = outcome is not None or ending is not None
        return Played(record, finished, winning_seat(outcome, ending), frozenset(self.interpreted))


def _kept_players() -> dict[str, Player]:
    players: dict[str, Player] = vars(_kept).setdefault("players", {})
    return players


def _describe(error: BaseException) -> str:
    fault = describe_fault(error) if isinstance(error, Exception) else None
    return (fault or f"{type(error).__name__}: {error}")[:_MAX_DETAIL]
