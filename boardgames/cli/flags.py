"""Flags that several verbs share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from boardgames.core.errors import InputError, quoted
from boardgames.core.game import AnyGame
from boardgames.core.searcher import Limits, Searcher, SearchOptions
from boardgames.registry.catalog import DEFAULT_EVALUATOR, catalog

Json = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
NoCompile = Annotated[bool, typer.Option("--no-compile", help="Run the rules as plain Python.")]
Seconds = Annotated[
    float | None, typer.Option("--time", metavar="SECONDS", help="Stop a search after this long.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Make random choices repeatable.")]
Threads = Annotated[int, typer.Option(metavar="N", help="Threads that share the search.")]
TableSize = Annotated[
    int, typer.Option("--table-mb", metavar="MB", help="The most the transposition table takes.")
]


@dataclass(frozen=True)
class PositionFlags:
    moves: Annotated[
        str, typer.Option(metavar="LIST", help="Play these moves first.", show_default=False)
    ] = ""
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Start from this position.")
    ] = None
    file: Annotated[
        Path | None, typer.Option(metavar="BOARD", help="Start from this board file.")
    ] = None

    def origin(self, game: AnyGame) -> tuple[AnyGame, Any]:
        """The game, whose options a board file may change, and the position before `--moves`."""
        if self.file is not None and self.position is not None:
            raise InputError("give --position or --file, not both")
        if self.file is not None:
            return game.read_board(self.file)
        return game, game.start() if self.position is None else game.parse_position(self.position)

    def resolve(self, game: AnyGame) -> tuple[AnyGame, Any]:
        game, origin = self.origin(game)
        return game, game.after(self.moves, origin)


@dataclass(frozen=True)
class SearchFlags:
    algorithm: Annotated[
        str, typer.Option(metavar="NAME", help="minimax, alphabeta, iterative or mcts.")
    ] = "iterative"
    evaluator: Annotated[
        str, typer.Option(metavar="NAME", help="One that the games command lists.")
    ] = DEFAULT_EVALUATOR
    evaluator_options: dict[str, Any] = field(default_factory=dict)
    depth: Annotated[
        str | None, typer.Option(metavar="N|auto", help="Search this many plies ahead.")
    ] = None
    time: Seconds = None
    nodes: Annotated[
        int | None, typer.Option(metavar="N", help="Stop a search after this many nodes.")
    ] = None
    threads: Threads = 1
    table_mb: TableSize = SearchOptions.table_mb
    seed: Seed = None
    no_compile: NoCompile = False

    def searcher(self, game: AnyGame) -> Searcher[Any, Any]:
        evaluator = catalog().evaluator(game, self.evaluator, self.evaluator_options)
        options = SearchOptions(
            compiled=not self.no_compile,
            threads=self.threads,
            table_mb=self.table_mb,
            seed=self.seed,
        )
        return catalog().searcher(self.algorithm)(game, evaluator, options)

    def limits(self) -> Limits:
        try:
            depth = None if self.depth is None else int(self.depth)
        except ValueError:
            raise InputError(f"depth must be a number, not {quoted(str(self.depth))}") from None
        return Limits(depth=depth, seconds=self.time, nodes=self.nodes)
