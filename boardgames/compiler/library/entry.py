"""Where compiled code begins."""

from typing import Any

from boardgames.compiler.library.intrinsics import admit_state, deliver, root_arguments, root_state


def enter(kernel: Any, *constants: Any) -> None:
    deliver(kernel(root_state(), *constants, *root_arguments()))


def explore() -> None:
    """Translated but never emitted. It widens the state's type to all that play can lead to."""
    state = root_state()
    for move in state.moves():
        admit_state(state.play(move))
