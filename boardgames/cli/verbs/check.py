"""`bg check`"""

import logging
import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from boardgames.cli.flags import NoCompile
from boardgames.cli.game_verb import add_game_verb
from boardgames.cli.output import printable, program_name
from boardgames.compiler.kernel import Kernel
from boardgames.core.game import AnyGame, describe_game
from boardgames.core.options import option_specs
from boardgames.registry.catalog import catalog
from boardgames.registry.validation import flags_of

if TYPE_CHECKING:
    from boardgames.testing.contracts import Verdict


def check(
    game: AnyGame,
    games: Annotated[int, typer.Option(metavar="N", help="Random games to test on.")] = 40,
    seed: Annotated[int, typer.Option(metavar="N", help="Choose other random games.")] = 0,
    no_compile: NoCompile = False,
    must_compile: Annotated[
        bool, typer.Option("--must-compile", help="Fail if the rules do not compile.")
    ] = False,
) -> None:
    """Test a game against the contracts of the interfaces."""
    from boardgames.testing.contracts import CONTRACTS, verdicts

    wanted = [name for name in CONTRACTS if name != "compiled" or must_compile or not no_compile]
    evaluators = [kind() for kind in catalog().entry(game.name).evaluators.values()]
    found = []
    compiler_log = logging.getLogger(Kernel.__module__)
    compiler_log.addFilter(_is_not_an_obstacle)
    try:
        for verdict in verdicts(game, wanted, games, seed, evaluators):
            found.append(verdict)
            _print_verdict(game, verdict)
    finally:
        compiler_log.removeFilter(_is_not_an_obstacle)
    broken = [verdict.contract for verdict in found if verdict.failure]
    slow = any(verdict.obstacles for verdict in found)
    if broken:
        rest = "; the others cannot be checked before that is mended" if len(found) == 1 else ""
        print(f"{describe_game(game)} breaks: {', '.join(broken)}{rest}")
    else:
        how = ", but runs interpreted, many times slower" if slow else ""
        print(f"{describe_game(game)} keeps every contract checked{how}")
    if broken or (slow and must_compile):
        raise typer.Exit(1)


def _is_not_an_obstacle(record: logging.LogRecord) -> bool:
    """The report gives each obstacle in full, so the compiler's warning would only repeat it."""
    return "runs interpreted" not in str(record.msg)


def _print_verdict(game: AnyGame, verdict: "Verdict") -> None:
    from boardgames.testing.contracts import PROMISES
    from boardgames.testing.position import where

    if failure := verdict.failure:
        mark, lines = "FAIL", [failure.problem, where(failure.moves)]
        if failure.moves:
            words = ["play", game.name, *_option_words(game), "--opponent", "human"]
            words += ["--moves", " ".join(failure.moves)]
            lines.append(f"to see it: {program_name()} {shlex.join(words)}")
    elif verdict.obstacles:
        mark, lines = "SLOW", "\n".join(verdict.obstacles).splitlines()
    elif verdict.unused:
        mark, lines = "-", ["not defined, which is fine"]
    else:
        mark, lines = "ok", [PROMISES[verdict.contract]]
    heading = f"{mark:<6}{verdict.contract:<15}"
    print(heading + f"\n{'':<{len(heading)}}".join(map(printable, lines)), flush=True)


def _option_words(game: AnyGame) -> list[str]:
    words = []
    for spec in option_specs(type(game)):
        value = getattr(game, spec.name)
        if value != spec.default:
            flags = flags_of(spec)
            words += [flags[not value]] if spec.kind is bool else [flags[0], str(value)]
    return words


def register(app: typer.Typer) -> None:
    add_game_verb(app, check)
