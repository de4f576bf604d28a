"""Any game as an environment for reinforcement learning, with our players as opponents."""

from importlib.util import find_spec

if not (find_spec("pettingzoo") and find_spec("gymnasium")):
    raise ModuleNotFoundError(
        'boardgames.pettingzoo needs an extra: in a clone, run pip install ".[pettingzoo]"',
        name="pettingzoo",
    )

from boardgames.pettingzoo.game_env import GameEnv
from boardgames.pettingzoo.policy import Policy
from boardgames.pettingzoo.single_agent import SingleAgentEnv

__all__ = ["GameEnv", "Policy", "SingleAgentEnv"]
