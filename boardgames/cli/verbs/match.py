"""`bg match`"""

import contextlib
import logging
import random
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardgames.cli.flags import (
    Jobs,
    Json,
    NoCompile,
    Scheduler,
    Seed,
    TableSize,
    Threads,
    parse_depth,
)
from boardgames.cli.game_verb import add_game_verb
from boardgames.cli.output import print_json
from boardgames.core.errors import InputError
from boardgames.core.game import AnyGame
from boardgames.play.levels import RANDOM
from boardgames.play.players import PlayerSpec

if TYPE_CHECKING:
    from boardgames.arena.match import Match
    from boardgames.arena.match_file import MatchFile
    from boardgames.arena.ratings import Sprt

_log = logging.getLogger(__name__)

_GAMES = 100
_SPRT_GAMES = 10_000


@dataclass(frozen=True)
class SharedSettings:
    """For every player."""

    time: Annotated[
        float | None, typer.Option("--time", metavar="SECONDS", help="The most time for a move.")
    ] = None
    depth: Annotated[
        str | None, typer.Option(metavar="N|auto", help="The most plies for a search.")
    ] = None
    nodes: Annotated[int | None, typer.Option(metavar="N", help="The most nodes for a move.")] = (
        None
    )
    threads: Threads = 1
    table_mb: TableSize = 16
    no_compile: NoCompile = False

    def spec(self) -> PlayerSpec:
        return PlayerSpec(
            depth=None if self.depth is None else parse_depth(self.depth),
            time=self.time,
            nodes=self.nodes,
            threads=self.threads,
            table_mb=self.table_mb,
            compiled=not self.no_compile,
        )


@dataclass(frozen=True)
class MatchFlags:
    players: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="Define more players.")
    ] = None
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Games for each pairing.",
            show_default=f"{_GAMES}, or {_SPRT_GAMES} with --sprt",
        ),
    ] = None
    opening_plies: Annotated[
        int, typer.Option(metavar="N", help="Random moves that start each pair of games.")
    ] = 4
    sprt: Annotated[
        bool, typer.Option("--sprt", help="Stop once it is known whether A is stronger.")
    ] = False
    elo0: Annotated[
        float | None,
        typer.Option(metavar="ELO", help="A lead that --sprt should fail.", show_default="0"),
    ] = None
    elo1: Annotated[
        float | None,
        typer.Option(metavar="ELO", help="A lead that --sprt should pass.", show_default="20"),
    ] = None
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the games here, and resume from it.")
    ] = None
    seed: Seed = None
    jobs: Jobs = None
    scheduler: Scheduler = None

    def test(self) -> "Sprt | None":
        from boardgames.arena.ratings import Sprt

        given = {"elo0": self.elo0, "elo1": self.elo1}
        bounds = {name: elo for name, elo in given.items() if elo is not None}
        if bounds and not self.sprt:
            raise InputError("--elo0 and --elo1 need --sprt")
        return Sprt(**bounds) if self.sprt else None


def match(
    game: AnyGame,
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER",
            help="Two or more: levels, random, evaluators, algorithms, or names from --players.",
            show_default=False,
        ),
    ],
    flags: MatchFlags,
    shared: SharedSettings,
    json: Json = False,
) -> None:
    """Measure which player is stronger, in Elo."""
    # Imported here because multiprocessing and rich would slow the start of every verb.
    from boardgames.arena.entrants import enter, read_players
    from boardgames.arena.match import Match
    from boardgames.arena.match_file import MatchFile
    from boardgames.cli.match_report import as_json, as_text

    defined = {} if flags.players is None else read_players(flags.players)
    entrants = enter(game, names, defined, shared.spec())
    with contextlib.nullcontext() if flags.out is None else MatchFile(flags.out) as file:
        earlier = [] if file is None else file.games
        unnamed_seed = earlier[0].seed if earlier else random.randrange(1_000_000)
        usual_games = _SPRT_GAMES if flags.sprt else _GAMES
        contest = Match(
            game,
            entrants,
            games=usual_games if flags.games is None else flags.games,
            seed=unnamed_seed if flags.seed is None else flags.seed,
            opening_plies=flags.opening_plies,
            sprt=flags.test(),
        )
        try:
            contest.resume(earlier)
        except InputError as error:
            raise InputError(f"{flags.out} holds another match: {error}") from None
        if earlier:
            _log.info("resuming %s, which holds %d games", flags.out, len(earlier))
        try:
            _finish(contest, file, flags)
        except KeyboardInterrupt:
            if any(standing.games for standing in contest.standings.values()):
                print(f"\n{as_text(contest)}\n", file=sys.stderr)
            _log.info("interrupted%s", "" if file is None else "; the same command resumes")
            raise
    if json:
        print_json(as_json(contest))
    else:
        print(as_text(contest))


def _finish(contest: "Match", file: "MatchFile | None", flags: MatchFlags) -> None:
    from boardgames.arena import referee
    from boardgames.arena.executors import Workers
    from boardgames.arena.pools import usable_cores
    from boardgames.cli.match_report import progress_bar

    if contest.settled:
        return
    specs = {name: entrant.spec for name, entrant in contest.entrants.items()}
    for name, spec in specs.items():
        level = spec.effective_level
        unlimited = spec.time is None and spec.depth is None and spec.nodes is None
        if unlimited and level is not RANDOM and (level is None or level.depths is None):
            _log.info("%s thinks for seconds a move; --time 0.01 makes a quick match", name)
    jobs = flags.jobs
    if jobs is None and flags.scheduler is None:
        jobs = max(1, usable_cores() // max(spec.threads for spec in specs.values()))
    with Workers(referee.play, jobs, flags.scheduler) as workers, progress_bar(contest) as show:
        for game in contest.play(workers):
            if file is not None:
                file.append(game)
            show()


def register(app: typer.Typer) -> None:
    add_game_verb(app, match)
