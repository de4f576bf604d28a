"""What a move does for its player, in words that need the game's rules."""

from typing import TYPE_CHECKING, Any

from boardgames.core.game import AnyGame, overrides
from boardgames.core.searcher import SearchResult
from boardgames.core.state import MAX_SCORE, AnyState, score_bounds, side_of
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import successor
from boardgames.notation.scores import format_score

if TYPE_CHECKING:  # It imports the solver's proofs, which most commands do not need.
    from boardgames.play.analysis.move_analysis import MoveValue


def is_bare_move(result: SearchResult[Any]) -> bool:
    """Whether a searcher returned only a move, so that its value of 0 means nothing."""
    has_counts = result.value or result.depth or result.nodes
    return bool(result.pv) and result.score.is_estimate and not has_counts


def format_move_value(game: AnyGame, state: AnyState, result: SearchResult[Any]) -> str:
    """What the result's move does for its player: `wins in 7`, `loses by 3` or `+1.5`.

    The 7 counts the moves of both sides, this one included. `wins by 3+` may win by more.
    """
    if not result.score.is_decided:
        return format_score(result.score)
    points, exact = int(result.value), result.score.is_proven
    if points == 0:
        return "draws"
    verb = "wins" if points > 0 else "loses"
    if overrides(game, "plies_to_end"):
        if not exact:
            return verb
        after = successor(state, result.best_move)
        if after.outcome() is not None:
            return f"{verb} in 1"
        plies = game.plies_to_end(after, points if side_of(after) == side_of(state) else -points)
        if plies is not None:
            return f"{verb} in {plies + 1}"
    if abs(points) == 1 and not (exact and _has_margins(game)):
        return verb
    return f"{verb} by {abs(points)}{'' if exact else '+'}"


def describe_move_value(move: "MoveValue") -> str:
    return format_move_value(move.game, move.state, move.result)


def move_table(rows: list[tuple[str, str, str]]) -> list[str]:
    """Aligns rows of a move, its value and a remark."""
    left, middle = (max(len(row[column]) for row in rows) for column in (0, 1))
    return [f"{move:<{left}}  {value:>{middle}}  {remark}".rstrip() for move, value, remark in rows]


def _has_margins(game: AnyGame) -> bool:
    """Whether the rules show that a score of 1 is a narrow win, and not just a win."""
    return 1 < max(map(abs, score_bounds(start_position(game)))) < MAX_SCORE
