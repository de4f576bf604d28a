"""A match or round robin: which games are due, and what becomes of their results."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from boardgames.arena.entrants import Entrant
from boardgames.arena.executors import Lost, Workers
from boardgames.arena.match_file import MatchGame
from boardgames.arena.ratings import Sprt
from boardgames.arena.referee import Fixture, GameId, Played
from boardgames.arena.standings import Standing
from boardgames.core.errors import InputError, RulesError, quoted
from boardgames.core.game import AnyGame, describe_game
from boardgames.core.options import option_values

_log = logging.getLogger(__name__)

MAX_GAMES = 100_000
MAX_OPENING_PLIES = 200


class Match:
    """Every two entrants play `games` games, from the same openings as every other two."""

    def __init__(
        self,
        game: AnyGame,
        entrants: Sequence[Entrant],
        *,
        games: int,
        seed: int,
        opening_plies: int,
        sprt: Sprt | None = None,
    ) -> None:
        if not 1 <= games <= MAX_GAMES:
            raise InputError(f"games must be from 1 to {MAX_GAMES:,}, not {games}")
        if not 0 <= opening_plies <= MAX_OPENING_PLIES:
            raise InputError(f"an opening has 0 to {MAX_OPENING_PLIES} plies, not {opening_plies}")
        self.game = game
        self.entrants = {entrant.name: entrant for entrant in entrants}
        self.games = games
        self.seed = seed
        self.opening_plies = opening_plies
        self.standings = {
            pairing: Standing(*pairing, games, sprt)
            for pairing in itertools.combinations(self.entrants, 2)
        }
        self.forfeits: Counter[str] = Counter()
        self._interpreted: set[str] = set()

    @property
    def settled(self) -> bool:
        return all(standing.settled for standing in self.standings.values())

    def resume(self, games: Iterable[MatchGame]) -> None:
        """Count games that were played earlier. Raises an `InputError` for another match's."""
        for game in games:
            self._check_belongs(game)
            self._count(game)

    def play(self, workers: Workers[Fixture, Played]) -> Iterator[MatchGame]:
        """Play the games that are still due, and yield each as it finishes."""
        for fixture, played in workers.as_finished(self._due()):
            if isinstance(played, Lost):
                workers.push(self._after_loss(fixture))
            elif not played.finished:
                workers.push(replace(fixture, so_far=played.record.moves))
            else:
                game = MatchGame(
                    fixture.id, self.seed, self.opening_plies, played.winner, played.record
                )
                self._warn_about(played, fixture.id)
                self._count(game)
                yield game
                if self.settled:
                    return

    def _due(self) -> Iterator[Fixture]:
        """Opening by opening, so that a round robin that is cut short is still even."""
        for first in range(1, self.games + 1, 2):
            for pairing, standing in self.standings.items():
                for number in filter(standing.needs, (first, first + 1)):
                    yield self._fixture(GameId(*pairing, number))

    def _fixture(self, game: GameId) -> Fixture:
        a, b = self.entrants[game.a], self.entrants[game.b]
        return Fixture(
            id=game,
            game=self.game.name,
            options=option_values(self.game),
            seats=(a, b) if game.seat_of_a == 0 else (b, a),
            seed=self.seed,
            opening_plies=self.opening_plies,
        )

    def _after_loss(self, fixture: Fixture) -> Fixture:
        """A dead process cannot say whose turn it was, so go through the game a move at a time."""
        if fixture.so_far is None:
            return replace(fixture, so_far=())
        if fixture.dead:
            raise RulesError(f"workers die in {self.game.name} before any player is asked to move")
        return replace(fixture, dead=True)

    def _count(self, game: MatchGame) -> None:
        standing = self.standings[game.id.a, game.id.b]
        ending = game.record.ending
        if ending is not None and ending.loser is not None and standing.needs(game.id.number):
            self.forfeits[game.record.players[ending.loser].name] += 1
        standing.add(game.id, game.winner)

    def _warn_about(self, played: Played, game: GameId) -> None:
        for name in sorted(played.interpreted - self._interpreted):
            _log.warning("%s runs as plain Python, so it searches far less in equal time", name)
        self._interpreted |= played.interpreted
        if (ending := played.record.ending) is not None and ending.loser is not None:
            name = played.record.players[ending.loser].name
            if not self.forfeits[name]:
                _log.warning("%s forfeits game %d: it %s", name, game.number, ending.detail)

    def _check_belongs(self, game: MatchGame) -> None:
        record = game.record
        if (record.game, record.options) != (self.game.name, option_values(self.game)):
            raise InputError(f"its games are not of {describe_game(self.game)}")
        if (game.id.a, game.id.b) not in self.standings:
            raise InputError(f"it has {quoted(game.id.a)} against {quoted(game.id.b)}")
        if game.seed != self.seed:
            raise InputError(f"its seed is {game.seed}, not {self.seed}")
        if game.opening_plies != self.opening_plies:
            raise InputError(
                f"its openings have {game.opening_plies} plies, not {self.opening_plies}"
            )
        for seat, entrant in zip(record.players, self._fixture(game.id).seats, strict=True):
            then, now = seat.ai or {}, entrant.spec.to_dict()
            for setting in sorted({*then, *now}):
                if then.get(setting) != now.get(setting):
                    was, wanted = (it.get(setting, "unset") for it in (then, now))
                    raise InputError(f"there, {entrant.name} has {setting} {was}, not {wanted}")
