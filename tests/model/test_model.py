import io
import json
import random
from collections import namedtuple
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardgames import InputError, IterativeDeepening, Limits, SearchOptions, load_game, load_model
from boardgames.compiler.hashes.positions import tuple_hash
from boardgames.compiler.kernel import specialise
from boardgames.compiler.network import ExternalBuffer, words_of
from boardgames.compiler.primitives import float_bits
from boardgames.compiler.sparse_product import sparse_product
from boardgames.learn.optimiser import backpropagate, dense_product, initial_network
from boardgames.model.evaluator import FeatureSpec, Model, Network
from boardgames.model.feature_discovery import profile_game
from boardgames.model.feature_table import TABLE_ROWS, fill_table, known_below, known_from
from boardgames.model.readers import features
from boardgames.registry.catalog import Catalog
from boardgames.runtime.context import SearchContext
from both_ways import compare, game_in, run
from paths import TESTS

VERSION_1 = Path(__file__).parent / "fixtures" / "model-v1.npz"
"""Written by `learn connect4 --rows 4 --cols 4 --connect 3 --games 2000 --seed 1`."""
SMALL = load_game("connect4", rows=4, cols=4, connect=3)


def natural(name):
    catalog = Catalog()
    catalog.load_file(Path(__file__).parents[1] / "natural" / "games" / f"{name}.py")
    return catalog.game(name, {})


def positions_of(game, count):
    rng, states = random.Random(5), [game.start()]
    while len(states) < count:
        after = states[-1].play(rng.choice(list(states[-1].moves())))
        states.append(after if after.outcome() is None else game.start())
    return states


def random_network(features, seed):
    rng = np.random.default_rng(seed)
    return Network(
        *(rng.normal(0, 0.15, layer.shape).astype("f4") for layer in initial_network(features, 0))
    )


def packed(active):
    """Rows of flags as whole words of bits, the lowest bit first."""
    padded = np.pad(active, ((0, 0), (0, -active.shape[1] % 64)))
    return np.packbits(padded, axis=1, bitorder="little")


def textbook_output(network, inputs, side):
    first = np.maximum(inputs @ network.first.astype(float), 0)
    second = np.maximum(first @ network.second[side] + network.second_bias[side], 0)
    return second @ network.last[side] + network.last_bias[side]


@pytest.mark.parametrize("name", ["dots", "uttt", "morris", "amazons"])
def test_features_tell_boards_apart_with_no_help_from_the_author(name):
    game = natural(name)
    reader, boards = profile_game(game).reader, {}
    for state in positions_of(game, 150):
        view = game.view(state)
        assert boards.setdefault(frozenset(features(reader, state)), view) == view


def test_machine_code_agrees_with_python_and_the_textbook_and_serves_every_model(caplog):
    game = natural("draughts")
    reader, states = profile_game(game).reader, positions_of(game, 24)
    codes = tuple(sorted({code for state in states[:12] for code in features(reader, state)}))
    for seed in (1, 2):
        caplog.clear()
        network, model = random_network(len(codes), seed), Model(FeatureSpec(reader, codes, 100))
        model.set_network(0, network)
        fast, slow = (
            IterativeDeepening(game, model, SearchOptions(compiled=compiled))
            for compiled in (True, False)
        )
        for state in states[::3]:
            inputs = np.isin(codes, features(reader, state))
            row = packed(inputs[None])[0].view("<i8").tolist()
            assert model.feature_bits(state, len(row)) == row
            expected = 100 * np.tanh(textbook_output(network, inputs, state.player)[0])
            assert model.evaluate(state, state.player) == pytest.approx(expected, abs=0.2)
            assert model.evaluate(state, 1 - state.player) == -model.evaluate(state, state.player)
            with caplog.at_level("INFO", "boardgames"):
                result = fast.search(state, Limits(depth=1))
            assert result.compiled and result.value == slow.search(state, Limits(depth=1)).value
    assert "Compiling" not in caplog.text


@pytest.mark.parametrize("name", ["draughts", "dots", "connect4"])
def test_the_accumulator_and_the_cache_give_what_a_fresh_sum_does_and_follow_new_weights(name):
    game = SMALL if name == "connect4" else natural(name)
    reader, states = profile_game(game).reader, positions_of(game, 20)
    codes = tuple(sorted({code for state in states[::2] for code in features(reader, state)}))
    model = Model(FeatureSpec(reader, codes, 100))
    kernel = specialise(evaluation_bits, game, model)
    for seed in (1, 2):
        model.set_network(0, random_network(len(codes), seed))
        for state in random.Random(seed).choices(states, k=30):
            assert run(kernel, state) == evaluation_bits(state, model, None)
    assert kernel.compiled


@given(
    st.sampled_from([0, -64, 12345 << 40]),
    st.sets(st.integers(-150, 150)),
    st.integers(-200, 200),
)
def test_the_feature_table_numbers_the_known_codes_in_order(origin, offsets, offset):
    codes, code = sorted(origin + known for known in offsets), origin + offset
    memory = ExternalBuffer(TABLE_ROWS)
    fill_table(words_of(memory), codes)
    known, first = known_from(words_of(memory), code)
    found = {code + n: first + known_below(known, 1 << n) for n in range(64) if known >> n & 1}
    assert found == {each: number for number, each in enumerate(codes) if 0 <= each - code < 64}


def test_tuples_that_differ_only_in_high_bits_or_in_class_hash_apart():
    words = [0, 1, False, True, 1 << 31, 1 << 32, 1 << 62, -(1 << 63), 1 << 63, 1 << 64, None]
    pair = namedtuple("pair", "mine theirs")
    tuples = [make(items) for items in product(words, words) for make in (tuple, pair._make)]
    hashes = {tuple_hash(seed, items) for items in tuples for seed in (0, 1, 1 << 32)}
    assert len(hashes) == 3 * len(tuples)


@pytest.mark.parametrize("name", ["dots", "connect4"])
def test_two_models_in_one_kernel_keep_their_own_values(name):
    game = SMALL if name == "connect4" else natural(name)
    reader, states = profile_game(game).reader, positions_of(game, 12)
    models = []
    for seed in (1, 2):
        codes = tuple(
            sorted({code for state in states[::seed] for code in features(reader, state)})
        )
        models.append(Model(FeatureSpec(reader, codes, 100)))
        models[-1].set_network(0, random_network(len(codes), seed))
    kernel = specialise(difference_bits, game, *models)
    for state in states:
        assert run(kernel, state) == difference_bits(state, *models, None) != 0
    assert kernel.compiled


def difference_bits(state, first, second, context: SearchContext):
    return float_bits(first.evaluate(state, 0) - second.evaluate(state, 0))


def evaluation_bits(state, model, context: SearchContext):
    return float_bits(model.evaluate(state, 0))


def test_cached_weights_are_the_files_and_are_still_checked_against_the_game(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDGAMES_CACHE_DIR", str(tmp_path))
    state = SMALL.after("2 3")
    read, cached = (load_model(VERSION_1, SMALL).evaluate(state, 0) for _ in range(2))
    assert read == cached != 0 and len(list(tmp_path.glob("*.kernel"))) == 1
    with pytest.raises(InputError, match="it was learned with rows=4"):
        load_model(VERSION_1, load_game("connect4"))


def test_the_features_of_a_plain_object_with_several_fields_compile():
    game = game_in(TESTS / "drafts" / "students" / "named_morris.py")
    reader = profile_game(game).reader
    assert compare(lambda state, a, b: features(reader, state), [(0, 0)], game) == ([], None, [])


def test_the_gradient_is_the_slope_of_the_loss():
    rng, network = (
        np.random.default_rng(0),
        Network(*(layer.astype(float) for layer in random_network(9, 3))),
    )
    inputs, targets = rng.integers(2, size=(6, 9)).astype(float), rng.uniform(-1, 1, 6)

    def loss():
        outputs = np.concatenate(
            [textbook_output(network, inputs[:2], 0), textbook_output(network, inputs[2:], 1)]
        )
        return np.mean(np.log(np.cosh(outputs)) - targets * outputs)

    grad = Network(*map(np.zeros_like, network))
    backpropagate(network, packed(inputs > 0), 2, targets, grad, dense_product)
    for weights, grads in zip(network, grad, strict=True):
        for at in np.argsort(-np.abs(grads).ravel())[:3]:
            before = loss()
            weights.flat[at] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(grads.flat[at], rel=1e-3)


@pytest.mark.parametrize("product", [sparse_product, dense_product])
@pytest.mark.parametrize("transposed", [False, True])
def test_a_product_with_packed_bits_is_the_matrix_product(product, transposed):
    rng = np.random.default_rng(0)
    active = rng.random((7, 150)) < 0.2
    left = active.T if transposed else active
    matrix = rng.normal(size=(left.shape[1], 128)).astype(np.float32)
    out = np.ones((len(left), 128), np.float32)
    product(packed(active), matrix, out, transposed)
    assert out == pytest.approx(left @ matrix, abs=1e-5)


def test_a_version_1_model_opens_and_knows_that_the_first_player_wins():
    model, state = load_model(VERSION_1, SMALL), SMALL.after("2 2")
    assert model.evaluate(state, 0) > 30


def with_array(name, change):
    arrays = dict(np.load(VERSION_1))
    arrays[name] = change(arrays[name])
    np.savez(data := io.BytesIO(), **arrays)
    return data.getvalue()


def with_header(**changes):
    def change(header):
        return np.frombuffer(json.dumps(json.loads(header.tobytes()) | changes).encode(), "u1")

    return with_array("header", change)


def flipped(at):
    data = bytearray(VERSION_1.read_bytes())
    data[at] ^= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not a model"),
        (lambda: VERSION_1.read_bytes()[:-200], "damaged"),
        (lambda: flipped(5000), "damaged"),
        (lambda: with_array("first", lambda array: array * np.nan), "damaged"),
        (lambda: with_array("first", lambda array: array[1:]), "damaged"),
        (lambda: with_array("first", lambda _: np.array([print], object)), "damaged"),
        (lambda: with_header(version=2), "upgrade boardgames"),
        (lambda: with_header(game="checkers"), "a model of 'checkers', not of connect4"),
        (
            lambda: with_header(options={"rows": 5}),
            r"learned with rows=5, not for connect4 \(rows=4",
        ),
        (lambda: with_header(probe=1), "states of connect4 have changed"),
    ],
    ids=["empty", "cut", "one bit", "NaN", "shape", "pickle", "newer", "game", "options", "rules"],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "m").write_bytes(content())
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "m", SMALL)
