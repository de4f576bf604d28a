"""Lets one of the framework's players choose actions in an environment."""

import random
from collections.abc import Mapping
from typing import Any

from boardgames.arena.defaults import TABLE_MB
from boardgames.arena.entrants import make_entrants
from boardgames.core.game import AnyGame
from boardgames.core.history import PositionHistory
from boardgames.errors import InputError
from boardgames.pettingzoo.game_env import GameEnv
from boardgames.play.player_spec import PlayerSpec
from boardgames.play.players import Player

PlayerChoice = str | Mapping[str, Any]


class Policy:
    """Call it for the action of whoever moves in `env`, whose seed also seeds the player.

    `player` is a name as in a match, or a dict of the settings of a players file.
    """

    def __init__(self, env: Any, player: PlayerChoice = "moderate") -> None:
        inner = getattr(env, "unwrapped", env)
        if not isinstance(inner, GameEnv):
            raise InputError(f"a Policy needs a GameEnv, not {env!r:.60}")
        self._env = inner
        self._spec = _spec_of(inner.game, player)
        self._player: Player | None = None
        self._history: PositionHistory[Any] | None = None

    def __call__(self) -> int:
        env = self._env
        env._require_running()
        history, seed = env._current_episode()
        if self._player is None:
            self._player = Player(env.game, self._spec)
        if history is not self._history:
            self._history = history
            self._player.reset(random.Random(f"{seed} {int(history.state.player)}").getrandbits(63))
        return env.action_of(self._player.choose(history.state, history=history.earlier).best_move)

    def __getstate__(self) -> dict[str, Any]:
        """Machine code cannot be pickled, so a copy makes its own player."""
        return vars(self) | {"_player": None, "_history": None}


def _spec_of(game: AnyGame, player: PlayerChoice) -> PlayerSpec:
    defined: dict[str, dict[str, Any]] = {}
    if isinstance(player, Mapping):
        defined, player = {"settings": dict(player)}, "settings"
    elif not isinstance(player, str):
        raise InputError(f"a player is a name or a dict of settings, not {player!r:.60}")
    entrants = make_entrants(game, [player], defined, PlayerSpec(table_mb=TABLE_MB))
    if len(entrants) != 1 or entrants[0].submitted:
        raise InputError("a submission plays only in a match; name a level, evaluator or algorithm")
    return entrants[0].spec
