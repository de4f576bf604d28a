"""The groups of flags that describe players. They import much that other verbs do not need."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from boardgames.arena.defaults import MEMORY_MB
from boardgames.cli.flags import Depth, NoCompile, Nodes, Seconds, Seed, TableSize, Threads, flag
from boardgames.core.game import AnyGame
from boardgames.core.searcher import SearchOptions
from boardgames.errors import InputError, SubmissionError, quoted
from boardgames.play.player_spec import PlayerSpec
from boardgames.play.players import Player
from boardgames.play.time_control import TimeControl
from boardgames.registry.catalog import catalog
from boardgames.registry.submissions.spawned_children import load_in_spawned_children


@dataclass(frozen=True)
class RefereeFlags:
    time: Annotated[float | None, flag("SECONDS", "The time limit for each move.")] = None
    clock: Annotated[float | None, flag("SECONDS", "Each player's time for a whole game.")] = None
    increment: Annotated[float | None, flag("SECONDS", "Added to --clock after each move.")] = None
    memory_mb: Annotated[int, flag("MB", "The memory limit of a submission's process.")] = MEMORY_MB

    def time_control(self) -> TimeControl | None:
        if self.clock is None and self.increment is not None:
            raise InputError("--increment needs --clock")
        return None if self.clock is None else TimeControl(self.clock, self.increment or 0)


@dataclass(frozen=True)
class SearchFlags:
    level: Annotated[str | None, flag("NAME", "easy, moderate, difficult or perfect.")] = None
    algorithm: Annotated[
        str | None,
        flag(
            "NAME",
            "minimax, alphabeta, iterative, mcts, rave or puct.",
            show_default="that of the default AI",
        ),
    ] = None
    evaluator: Annotated[str | None, flag("NAME", "An evaluator that `games` lists.")] = None
    agent: Annotated[Path | None, flag("FILE", "Let this submission evaluate or search.")] = None
    model: Annotated[Path | None, flag("FILE", "Evaluate with this learned model.")] = None
    evaluator_options: dict[str, Any] = field(default_factory=dict)
    depth: Depth = None
    time: Seconds = None
    nodes: Nodes = None
    threads: Threads = 1
    table_mb: TableSize = SearchOptions.table_mb
    seed: Seed = None
    no_compile: NoCompile = False

    def spec(self) -> PlayerSpec:
        """The player that the flags describe. Without any flag, it is the default level."""
        return PlayerSpec(
            level=self.level,
            algorithm=self.algorithm,
            evaluator=self.evaluator,
            model=None if self.model is None else str(self.model.absolute()),
            agent=None if self.agent is None else load_submission(self.agent),
            evaluator_options=self.evaluator_options,
            depth=None if self.depth is None else _parse_depth(self.depth),
            time=self.time,
            nodes=self.nodes,
            threads=self.threads,
            table_mb=self.table_mb,
            compiled=not self.no_compile,
        )

    def analyst(self, game: AnyGame) -> Player:
        """The player for verbs that study a position. It has no level unless one is given."""
        return Player(game, self.spec(), self.seed, analyst=True)


def load_submission(path: Path) -> str:
    """Runs a submission in this process, with no referee. Returns its name for a `PlayerSpec`."""
    from boardgames.registry.submission_discovery import find_submission

    submission = find_submission(path)
    try:
        load_in_spawned_children(catalog().load_agent(submission.file).copy.file)
    except SubmissionError as error:
        raise SubmissionError(f"{submission.name} does not load: {error}") from None
    return str(submission.file)


def _parse_depth(text: str) -> int | Literal["auto"]:
    if text.strip().lower() == "auto":
        return "auto"
    try:
        return int(text)
    except ValueError:
        raise InputError(f"depth must be a whole number or auto, not {quoted(text)}") from None
