"""The kernel that plays one game of self-play, and records its positions as training examples.

Moves come from the engine's own search, with ε-greedy exploration. Targets are TD(λ) returns over
the values of those searches. As in Watkins's Q(λ), the trace is cut at an exploring move.
"""

from boardgames.compiler.primitives import Words, mix, shared_struct, wrap
from boardgames.core.state import (
    CHANCE,
    AnyState,
    MoveT,
    State,
    chance_probabilities,
    equivalents,
    final_score,
    for_player,
    sample_outcome,
    side_of,
)
from boardgames.inspection.successor import successor
from boardgames.model.evaluator import Model
from boardgames.model.feature_discovery import MAX_PLIES
from boardgames.model.readers import features
from boardgames.runtime.context import SearchContext, checked_moves
from boardgames.runtime.traits import Traits
from boardgames.search.engine.pvs import pvs, pvs_child
from boardgames.search.engine.values import ESTIMATE_UNIT, INFINITY, WIN

UNIT = 1 << 20
"""The fixed-point 1 of targets and probabilities."""
EXAMPLE_WORDS = 2
_MAX_DEPTH = 12
_LAMBDA = 0.9
_DISCOUNT = 0.99
"""Makes a nearer win worth more. Without it, a won game might never be finished."""


@shared_struct
class SelfPlayContext(SearchContext):
    node_budget: int
    """A search goes one ply deeper as long as it has taken fewer nodes than this."""
    sampled_moves: int
    """If not 0, a position with more moves scores only this many random ones."""
    exploration: int
    """The probability of a random move, times `UNIT`."""
    row_words: int
    """The length of a row of `features`, or 0 while the model has yet to choose its features."""
    features: Words
    """For each recorded position, a row with a bit for each known feature, or else their codes."""
    features_size: int
    features_used: int
    examples: Words
    """For each position: its side, and its target for that side."""
    examples_size: int
    examples_used: int


def play_game(
    state: AnyState,
    model: Model,
    traits: Traits,
    context: SelfPlayContext,
    seed: int,
    opening_plies: int,
    candidate_seat: int,
) -> int:
    """Returns the first player's score. `candidate_seat` plays with network 1, others with 0."""
    values: list[float] = []  # the first player's, for each searched position
    was_greedy: list[bool] = []
    example_starts = [context.examples_used]
    score, ply = state.outcome(), 0
    while score is None and ply < MAX_PLIES and not context.stop:
        moves, random_bits = checked_moves(state), mix(wrap(seed + ply))
        index = (random_bits >> 24 & 0xFFFFFFFF) % len(moves)
        if state.player == CHANCE:
            index = sample_outcome(chance_probabilities(state, moves), random_bits % UNIT / UNIT)
        elif ply >= opening_plies:
            network = int(state.player == candidate_seat)
            model.activate_network(network)
            context.salt, context.root_seed = mix(wrap(seed + network)), random_bits | 1
            value, best = _choose_move(state, moves, model, traits, context)
            was_greedy.append(random_bits % UNIT >= context.exploration or index == best)
            index = best if was_greedy[-1] else index
            values.append(-value if state.player == 1 else value)
            _record_example(state, model, context)
            for equivalent in equivalents(state):
                _record_example(equivalent, model, context)
            example_starts.append(context.examples_used)
        state, ply = successor(state, moves[index]), wrap(ply + 1)
        score = state.outcome()
    score = 0 if score is None else final_score(score)
    reward = score / model.win_value if traits.chance else 1.0 * ((score > 0) - (score < 0))
    _set_targets(values, was_greedy, example_starts, reward, context)
    return wrap(score)


def _choose_move(
    state: State[MoveT], moves: list[MoveT], model: Model, traits: Traits, context: SelfPlayContext
) -> tuple[float, int]:
    """Returns the mover's value from -1 to 1, and the index of the best move."""
    context.root_player = state.player
    if 0 < context.sampled_moves < len(moves):
        value, best = _best_of_sample(state, moves, model, traits, context)
    else:
        value, best = _deepen(state, model, traits, context)
    scaled = value / (context.point if traits.chance else ESTIMATE_UNIT) / model.win_value
    return min(max(scaled, -1.0), 1.0), best


def _deepen(
    state: AnyState, model: Model, traits: Traits, context: SelfPlayContext
) -> tuple[int, int]:
    """Deepens until the node budget is spent, and returns the value and the best move's index.

    `search.iterative_deepening.deepen` cannot serve here. It runs as Python and builds a
    `SearchResult` for each depth, which would cost far more than these searches of some 25 nodes.
    """
    nodes_before, value = context.nodes, 0
    for depth in range(1, _MAX_DEPTH + 1):
        value = pvs(state, model, traits, context, depth, 0, -INFINITY, INFINITY)
        is_final = abs(value) > WIN or context.inexact == 0
        if context.stop or is_final or context.nodes - nodes_before >= context.node_budget:
            break
    return value, 0 if context.stop else context.pv_table[1]


def _best_of_sample(
    state: State[MoveT], moves: list[MoveT], model: Model, traits: Traits, context: SelfPlayContext
) -> tuple[int, int]:
    """Searches one ply deep, among a few random moves."""
    player, best, best_index = state.player, -INFINITY, 0
    for number in range(context.sampled_moves):
        index = (mix(wrap(context.root_seed + number)) & 0xFFFFFFFF) % len(moves)
        child = successor(state, moves[index])
        value = pvs_child(child, player, model, traits, context, 1, 0, -INFINITY, INFINITY)
        if value > best:
            best, best_index = value, index
    return best, best_index


def _record_example(state: AnyState, model: Model, context: SelfPlayContext) -> None:
    """Records the features and the side if there is room. The target is set after the game."""
    if context.examples_used + EXAMPLE_WORDS > context.examples_size:
        return
    if context.row_words:
        words = model.feature_bits(state, context.row_words)
    else:
        words = features(model.reader, state)
    if context.features_used + len(words) <= context.features_size:
        for word in words:
            context.features[context.features_used] = word
            context.features_used += 1
        context.examples[context.examples_used] = side_of(state)
        context.examples_used += EXAMPLE_WORDS


def _set_targets(
    values: list[float],
    was_greedy: list[bool],
    starts: list[int],
    target: float,
    context: SelfPlayContext,
) -> None:
    """Computes the λ-returns backward from the final `target`. A proven value stands alone."""
    for step in range(len(values) - 1, -1, -1):
        trace = _LAMBDA if was_greedy[step] and abs(values[step]) < 1 else 0.0
        target = _DISCOUNT * (trace * target + (1 - trace) * values[step])
        for example in range(starts[step], starts[step + 1], EXAMPLE_WORDS):
            # An equivalent position may have the colours swapped, but is as good for its mover.
            for_mover = for_player(round(target * UNIT), context.examples[starts[step]])
            context.examples[example + 1] = wrap(for_mover)
