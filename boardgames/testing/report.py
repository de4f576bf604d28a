"""Checks a game against every contract, and reports on each as the check goes."""

import logging

from boardgames.compiler.kernel import Kernel, fallback_reason
from boardgames.core.game import AnyGame, describe_game
from boardgames.present.check_report import CheckReport
from boardgames.registry.catalog import catalog
from boardgames.runtime.purity_contracts import DICE_ADVICE
from boardgames.testing.contracts import CONTRACT_DESCRIPTIONS, CONTRACTS, Verdict, verdicts
from boardgames.testing.position import describe_moves

_DICE_EXAMPLE = """\
for example, with `from boardgames import CHANCE` and the fields turn and rolling:
    @property
    def player(self):
        return CHANCE if self.rolling else self.turn
    def moves(self):
        return [1, 2, 3, 4, 5, 6] if self.rolling else ["roll", "hold"]
play("roll") then only sets rolling, and play(4) does what a roll of 4 does"""


def report_on_game(
    game: AnyGame, report: CheckReport, games: int, seed: int, compiled: bool, must_compile: bool
) -> bool:
    """Returns whether the game passed."""
    contracts = [name for name in CONTRACTS if name != "compiled" or must_compile or compiled]
    evaluators = [cls() for cls in catalog().evaluators(game).values()]
    results = []
    compiler_log = logging.getLogger(Kernel.__module__)
    compiler_log.addFilter(_is_not_fallback_warning)
    try:
        for verdict in verdicts(game, contracts, games, seed, evaluators):
            results.append(verdict)
            _report_verdict(report, verdict)
    finally:
        compiler_log.removeFilter(_is_not_fallback_warning)
    if broken := [verdict.contract for verdict in results if verdict.failure]:
        rest = "; the others cannot be checked before that is mended" if len(results) == 1 else ""
        report.show(f"{describe_game(game)} breaks: {', '.join(broken)}{rest}")
        return False
    interpreted = any(verdict.obstacles for verdict in results)
    caveat = ", but runs interpreted, many times slower" if interpreted else ""
    report.show(f"{describe_game(game)} keeps every contract checked{caveat}")
    return not (interpreted and must_compile)


def _is_not_fallback_warning(record: logging.LogRecord) -> bool:
    """The report gives each obstacle in full, so the compiler's warning would only repeat it."""
    return fallback_reason(record) is None


def _report_verdict(report: CheckReport, verdict: Verdict) -> None:
    if failure := verdict.failure:
        mark, lines = "FAIL", [failure.problem, describe_moves(failure.moves)]
        if DICE_ADVICE in failure.problem:
            lines += _DICE_EXAMPLE.splitlines()
        if failure.moves:
            lines.append(f"to see it: {report.command_to_see(failure.moves)}")
    elif verdict.obstacles:
        mark, lines = "SLOW", "\n".join(verdict.obstacles).splitlines()
    elif verdict.unused:
        mark, lines = "-", ["not defined, which is fine"]
    else:
        mark, lines = "ok", [CONTRACT_DESCRIPTIONS[verdict.contract]]
    report.row(mark, verdict.contract, *lines)
