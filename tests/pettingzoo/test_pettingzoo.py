"""The environments, against PettingZoo's and Gymnasium's own tests and against the rules."""

import copy
import doctest
import functools
import importlib
import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from boardgames import CHANCE, BoardView, Cell, Game, IllegalMoveError, InputError, load_game
from boardgames.pettingzoo import GameEnv, Policy, SingleAgentEnv
from boardgames.registry.catalog import catalog
from both_ways import game_in
from paths import ROOT

FILES = {
    "einstein": "examples/einstein/boardgames_einstein.py",
    "kalah": "examples/kalah/boardgames_kalah.py",
    "go": "tests/natural/more/go.py",
    "kayles": "tests/natural/more/kayles.py",
    "y": "tests/natural/more/y.py",
}
BUNDLED = ["connect4", "maxconnect4", "checkers", "minicheckers"]
# PettingZoo excuses its own games from this advice by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation (is not a NumPy|space for each|numpy array is all)",
    "ignore:Action mask numpy array is all",
    "error:.*the observation leaves out",
)


class Duel(NamedTuple):
    """A loaded die, and then one move: `wait` rolls again, and on a 2 `shoot` wins."""

    roll: int = 0
    turn: int = 0
    score: int | None = None

    @property
    def player(self):
        return self.turn if self.roll else CHANCE

    def moves(self):
        return {"wait", "shoot", "yield"} if self.roll else (1, 2)

    def weight(self, move):
        return 3 if move == 1 else 1

    def play(self, move):
        if not self.roll:
            return self._replace(roll=move)
        if move == "wait":
            return Duel(0, 1 - self.turn)
        won = move == "shoot" and self.roll == 2
        return self._replace(score=5 if won == (self.turn == 0) else -5)

    def outcome(self):
        return self.score


class Duels(Game):
    name = "duels"
    repetitions = 3

    def start(self):
        return Duel()

    def view(self, state):
        return BoardView(((Cell(0), Cell(1)),))


class Lock(NamedTuple):
    """Random play never takes the 20 steps that lead to the moves 10 and 11."""

    steps: int = 0
    over: bool = False
    player: int = 0

    def moves(self):
        return (11, 0, 10) if self.steps == 20 else (0, 1)

    def play(self, move):
        return Lock(self.steps + 1, move != 1)

    def outcome(self):
        return 1 if self.over else None


class Locks(Game):
    name = "locks"

    def start(self):
        return Lock()


@functools.cache
def _built(name):
    return GameEnv(game_in(ROOT / FILES[name]) if name in FILES else name)


def fresh(name):
    built = _built(name)
    env = copy.deepcopy(built, {id(built.game): built.game})
    env.reset(seed=0)
    return env


def play(env, *names):
    for name in names:
        env.step(env.action_names.index(name))


@pytest.mark.parametrize("name", [*BUNDLED, "einstein", "kayles"])
def test_pettingzoos_own_tests_pass(name):
    api_test(fresh(name), num_cycles=50)
    seed_test(lambda: fresh(name), num_cycles=10)


@pytest.mark.parametrize("name", [*BUNDLED, *FILES])
def test_random_games_follow_the_rules_and_no_two_positions_look_alike(name):
    env, rng, seen = fresh(name), random.Random(1), {}
    for seed in range(2):
        env.reset(seed=seed)
        while (state := env.position).outcome() is None:
            assert env.agent_selection == f"player_{state.player}"
            assert not env.observe(f"player_{1 - state.player}")["action_mask"].any()
            observation = env.last()[0]
            assert seen.setdefault(observation["observation"].tobytes(), state) == state
            moves = {at: env.move_of(at) for at in np.flatnonzero(observation["action_mask"])}
            assert Counter(moves.values()) == Counter(state.moves())
            action = rng.choice(list(moves))
            assert env.action_of(moves[action]) == action
            if action < len(env.action_names):
                assert env.action_names[action] == env.game.format_move(state, moves[action])
            env.step(action)
        result = np.sign(state.outcome())
        assert env.rewards == {"player_0": result, "player_1": -result}


def test_an_action_is_a_column_and_the_planes_are_the_agents_own():
    env = fresh("connect4")
    for column in (0, 6, 0):
        env.step(column)
    assert env.position == env.game.after("1 7 1")
    planes = env.observe("player_1")["observation"]
    assert np.argwhere(planes[:, :, 0]).tolist() == [[5, 6]]
    assert np.argwhere(planes[:, :, 1]).tolist() == [[4, 0], [5, 0]]
    assert planes[:, :, 2:].all()
    assert not env.observe("player_0")["observation"][:, :, 2:].any()


def test_a_counter_that_the_view_hides_is_observed():
    env = fresh("go")
    seen = []
    for number in (2, 4):
        env._current_episode()[0].append(env.game.start()._replace(number=number))
        seen.append(env.observe("player_0")["observation"])
    assert not np.array_equal(*seen)


def test_dice_follow_their_weights_and_the_seed_and_are_observed():
    env = GameEnv(Duels())

    def first_roll(seed):
        env.reset(seed=seed)
        return env.position.roll, env.observe("player_0")["observation"].tobytes()

    rolls = [first_roll(seed) for seed in range(400)]
    assert 70 < sum(roll == 2 for roll, _ in rolls) < 130
    assert len({seen for _, seen in rolls}) == len(set(rolls)) == 2
    assert [first_roll(seed) for seed in range(20)] == rolls[:20]
    play(env, "yield")
    assert env.rewards == {"player_0": -1, "player_1": 1}
    assert env.infos == {"player_0": {"score": -5}, "player_1": {"score": 5}}


def test_a_repetition_is_counted_and_draws():
    env = GameEnv(Duels(), render_mode="ansi")
    env.reset(seed=0)
    met = []
    for _ in range(4):
        assert env.last()[0]["observation"][0, 0, 4] == met.count(env.position)
        met.append(env.position)
        play(env, "wait")
    assert met[0] == met[2] or met[1] == met[3]
    assert env.last()[1:4] == (0, True, False)
    assert env.render().endswith("Drawn by repetition")


def test_a_move_that_the_sample_missed_takes_a_spare_action_or_fails_loudly():
    env = GameEnv(Locks(), spare_actions=2)
    env.reset()
    play(env, *"1" * 20)
    assert [env.move_of(at) for at in np.flatnonzero(env.last()[0]["action_mask"])] == [0, 10, 11]
    env = GameEnv(Locks())
    env.reset()
    play(env, *"1" * 19)
    for ask in (lambda: env.step(1), lambda: env.step(0), env.last):
        with pytest.raises(InputError, match=r"'11' has no action.*spare_actions=2"):
            ask()


def test_a_value_that_the_sample_missed_warns():
    env = GameEnv(Locks())
    env.reset()
    env._current_episode()[0].append(Lock(steps="many"))
    with pytest.warns(UserWarning, match="leaves out a value"):
        env.observe("player_0")


def test_another_process_has_the_same_actions_and_observations():
    code = (
        "from boardgames.pettingzoo import GameEnv; from both_ways import game_in; import pathlib;"
        f"env = GameEnv(game_in(pathlib.Path({str(ROOT / FILES['y'])!r}))); env.reset();"
        "env.step(7); print(env.action_names, env.last()[0]['observation'].tolist())"
    )
    settings = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    there = subprocess.check_output([sys.executable, "-c", code], env=settings, text=True)
    env = fresh("y")
    env.step(7)
    assert there == f"{env.action_names} {env.last()[0]['observation'].tolist()}\n"


def test_a_forbidden_action_loses():
    env = fresh("connect4")
    play(env, *"111111")
    with pytest.raises(IllegalMoveError):
        env.move_of(0)
    with pytest.warns(UserWarning, match="loses the game"):
        env.step(0)
    assert env.rewards == {"player_0": -1, "player_1": 0}
    assert env.last()[1:] == (-1, True, False, {"illegal_action": 0})


def test_rendering(capsys):
    render_test(lambda render_mode: GameEnv(Duels(), render_mode=render_mode))
    assert "to move" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:an action that", "ignore:.*not having a spec")
@pytest.mark.parametrize("game", [load_game("connect4", rows=4, cols=4), Duels()])
def test_gymnasiums_own_test_passes(game):
    check_env(SingleAgentEnv(game, "random", render_mode="ansi"))
    assert "duels" not in catalog().games


def test_a_searching_opponent_wins_from_either_seat_and_a_seed_repeats_it():
    env = SingleAgentEnv("connect4", {"algorithm": "alphabeta", "depth": 2, "compiled": False})
    games = []
    for seed in (0, 1, 0):
        env.reset(seed=seed)
        over = False
        while not over:
            _, reward, over, _, info = env.step(env.action_masks().argmax())
        assert reward == -1
        games.append((info["seat"], env.game_env.position))
        with pytest.raises(InputError, match="the game is over"):
            env.step(0)
        env = pickle.loads(pickle.dumps(env))
    assert games[0] == games[2]
    assert games[0][0] != games[1][0]


def test_the_opponent_makes_all_its_moves_in_a_row():
    env = SingleAgentEnv(_built("kalah").game, "random", seat=1)
    env.reset(seed=3)
    over = False
    while not over:
        assert env.game_env.position.player == 1
        _, reward, over, _, _ = env.step(env.action_masks().argmax())
    players = "".join(str(state.player) for state in env.game_env._current_episode()[0].states[:-1])
    assert "00" in players
    assert reward == -np.sign(env.game_env.position.outcome())


def test_a_level_blocks_a_threat():
    env = fresh("connect4")
    play(env, *"17273")
    assert Policy(env, {"level": "moderate", "depth": 2, "compiled": False})() == 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: GameEnv("chess"), "unknown game"),
        (lambda: GameEnv(Locks), "an instance of a Game"),
        (lambda: GameEnv(Locks(), render_mode="rgb_array"), "ansi, human or None"),
        (lambda: GameEnv(Locks(), observation="board"), "no board"),
        (lambda: GameEnv(Locks(), spare_actions=-1), "spare_actions must"),
        (lambda: GameEnv(Locks()).step(0), "call reset"),
        (lambda: GameEnv(Locks()).last(), "call reset"),
        (lambda: fresh("connect4").step(7), "from 0 to 6, not 7"),
        (lambda: fresh("connect4").step(1.5), "from 0 to 6, not 1.5"),
        (lambda: fresh("connect4").observe("red"), "the agents are"),
        (lambda: Policy(fresh("connect4"), "clever"), "unknown player"),
        (lambda: Policy(fresh("connect4"), {"deep": 2}), "unknown player setting"),
        (lambda: Policy(fresh("connect4"), __file__), "only in a match"),
        (lambda: SingleAgentEnv(Locks(), seat=2), "seat must"),
        (lambda: SingleAgentEnv(Locks(), "random", seat=1).reset(), "before the agent's first"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "boardgames.pettingzoo")
    with pytest.raises(ImportError, match=r'pip install "\.\[pettingzoo\]"'):
        importlib.import_module("boardgames.pettingzoo")


def test_the_manuals_examples_run():
    result = doctest.testfile(str(ROOT / "docs" / "pettingzoo.md"), False, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


@pytest.mark.parametrize("observation", [None, "fields"])
@pytest.mark.parametrize("name", ["lists", "slots", "arrays", "sentinels", "graph"])
def test_any_ordinary_state_is_observed_and_cannot_be_corrupted(
    name, observation, fresh_catalog, monkeypatch
):
    monkeypatch.setattr("boardgames.pettingzoo.sample._MAX_GAMES_WITHOUT_NEW_MOVE", 12)
    catalog().load_file(ROOT / "tests/drafts/cases/ordinary_states.py")
    env, seen = GameEnv(name, observation=observation), set()
    for action in range(5):
        env.reset()
        env.position.play(env.move_of(action))
        assert env.action_of(env.move_of(action)) == action
        assert len(list(env.position.moves())) == 5
        env.step(action)
        seen.add(env.observe("player_1")["observation"].tobytes())
    assert len(seen) == 5
