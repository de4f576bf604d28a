"""A game as a PettingZoo environment in which the agents take turns."""

import operator
import warnings
from typing import Any, Literal, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from boardgames.core.game import AnyGame, Game, legal_move
from boardgames.core.history import PositionHistory
from boardgames.core.state import for_player, side_of
from boardgames.errors import IllegalMoveError, InputError
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import copy_together, plays_in_place, unshared
from boardgames.inspection.value_keys import same_value
from boardgames.pettingzoo.actions import Actions
from boardgames.pettingzoo.observers import observer_for
from boardgames.pettingzoo.sample import sample_game
from boardgames.play.dice import roll
from boardgames.registry.catalog import load_game
from boardgames.runtime.purity_check import check_purity
from boardgames.terminal.drawing import draw

Observation = dict[str, Any]

AGENTS = ("player_0", "player_1")
RENDER_MODES = ("ansi", "human")


class GameEnv(AECEnv[str, Observation, SupportsIndex | None]):
    """An environment for a `Game`, or an installed game's name. It rolls any dice itself.

    A win gives 1, a loss -1 and a draw 0. An action that the mask forbids loses the game.
    """

    def __init__(
        self,
        game: AnyGame | str,
        *,
        render_mode: str | None = None,
        observation: Literal["board", "fields"] | None = None,
        spare_actions: int | None = None,
    ) -> None:
        if not isinstance(game, Game | str):
            raise InputError(f"game must be an instance of a Game or a name, not {game!r:.60}")
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be ansi, human or None, not {render_mode!r:.40}")
        if observation not in (None, "board", "fields"):
            raise InputError(f"observation must be board or fields, not {observation!r:.40}")
        self.game = load_game(game) if isinstance(game, str) else game
        check_purity(self.game)
        sample = sample_game(self.game)
        self._actions = Actions(self.game, sample, spare_actions)
        self._observer = observer_for(self.game, sample, observation)
        self.action_names = self._actions.names
        """The notation of each action's move. Any actions after these are spares."""
        self.render_mode = render_mode
        self.metadata = {
            "name": self.game.name,
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(AGENTS)
        self.agents = []
        self.action_spaces = {agent: spaces.Discrete(self._actions.count) for agent in AGENTS}
        self.observation_spaces = {agent: self._new_observation_space() for agent in AGENTS}
        self._rng = seeding.np_random()[0]
        self._episode: tuple[PositionHistory[Any], int] | None = None
        self._legal: dict[int, Any] = {}

    def _new_observation_space(self) -> spaces.Dict:
        low, high = (
            np.broadcast_to(np.array(ends, np.float32), self._observer.shape)
            for ends in zip(*self._observer.ranges, strict=True)
        )
        mask = spaces.Box(0, 1, (self._actions.count,), np.int8)
        return spaces.Dict({"observation": spaces.Box(low, high), "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[AGENTS[_seat_of(agent)]]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[AGENTS[_seat_of(agent)]]

    @property
    def position(self) -> Any:
        """The game's own state, or a copy of it if its `play` works in place."""
        return unshared(self._current_episode()[0].state)

    def move_of(self, action: SupportsIndex) -> Any:
        """Returns the move that a legal action makes in the present position."""
        number = self._action_number(action)
        if number not in self._legal:
            raise IllegalMoveError(f"action {number} is not legal here; see the action_mask")
        state, move = self._current_episode()[0].state, self._legal[number]
        # The move may hold a piece, which a caller's `play` would change.
        return copy_together(state, move)[1] if plays_in_place(type(state)) else move

    def action_of(self, move: Any) -> int:
        """Returns the action that makes a legal move in the present position."""
        self._require_running()
        move = legal_move(self.game, self._current_episode()[0].state, move)
        return next(action for action, legal in self._legal.items() if same_value(legal, move))

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = seeding.np_random(operator.index(seed))[0]
        dice_seed = int(self._rng.integers(1 << 63))
        self._episode = PositionHistory(self.game, start_position(self.game)), dice_seed
        self.agents = list(AGENTS)
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos = {agent: {} for agent in AGENTS}
        self._advance()

    def step(self, action: SupportsIndex | None) -> None:
        history, _ = self._current_episode()
        if not self.agents:
            self._require_running()
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif (number := self._action_number(action)) in self._legal:
            history.play(self._legal[number])
            self._advance()
        else:
            warnings.warn("an action that the action_mask forbids loses the game", stacklevel=2)
            self.infos = {name: {"illegal_action": number} for name in AGENTS}
            self._finish({name: -1.0 if name == agent else 0.0 for name in AGENTS})

    def observe(self, agent: str) -> Observation:
        history, _ = self._current_episode()
        seat = _seat_of(agent)
        mask = np.zeros(self._actions.count, np.int8)
        if history.state.player == seat and self._is_running():
            self._require_running()
            mask[list(self._legal)] = 1
        return {"observation": self._observer.observe(history, seat), "action_mask": mask}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._current_episode()
        return super().last(observe)

    def render(self) -> str | None:
        if self.render_mode is None:
            warnings.warn('render() needs render_mode="ansi" or "human"', stacklevel=2)
            return None
        history, _ = self._current_episode()
        lines = str(draw(self.game, history.state)).splitlines()
        if not self._legal and history.state.outcome() is None:  # the state alone says "to move"
            cause = history.draw_reason()
            lines[-1] = f"Drawn by {cause}" if cause else "Ended by an illegal action"
        text = "\n".join(lines)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo requires `close` beside `render`."""

    def _advance(self) -> None:
        """Rolls any dice, and then gives the turn or ends the game."""
        history, seed = self._current_episode()
        self._legal = {}
        while history.chance_to_move:
            history.play(roll(history.state, seed, history.rolls))
        self.agent_selection = AGENTS[side_of(history.state)]
        score = history.outcome()
        if score is None:
            self._legal = self._actions.legal(history.state)
        else:
            scores = {agent: for_player(int(score), seat) for seat, agent in enumerate(AGENTS)}
            self.infos = {agent: {"score": own} for agent, own in scores.items()}
            self._finish({agent: float(np.sign(own)) for agent, own in scores.items()})
        if self.render_mode == "human":
            self.render()

    def _finish(self, rewards: dict[str, float]) -> None:
        self._legal = {}
        self.rewards = rewards
        self._cumulative_rewards = dict(rewards)
        self.terminations = dict.fromkeys(AGENTS, True)

    def _current_episode(self) -> tuple[PositionHistory[Any], int]:
        """Returns the game so far, and the seed of its dice."""
        if self._episode is None:
            raise InputError("call reset() first")
        return self._episode

    def _is_running(self) -> bool:
        return bool(self.agents) and not any(self.terminations.values())

    def _require_running(self) -> None:
        history, _ = self._current_episode()
        if not self._is_running():
            raise IllegalMoveError("the game is over; call reset()")
        # If a legal move had no action, raise that error again rather than count a forfeit.
        self._legal = self._legal or self._actions.legal(history.state)

    def _action_number(self, action: Any) -> int:
        self._require_running()
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self._actions.count:
            raise InputError(
                f"an action is an int from 0 to {self._actions.count - 1}, not {action!r:.40}"
            )
        return number


def _seat_of(agent: str) -> int:
    if agent not in AGENTS:
        raise InputError(f"the agents are {' and '.join(AGENTS)}, not {agent!r:.40}")
    return AGENTS.index(agent)
