"""What a method prints, for a game that shows its board that way."""

import contextlib
import inspect
import io
import threading

_lock = threading.RLock()
_SIDE_EFFECTS = {"input", "sleep", "system", "subprocess", "pygame", "plt", "pyplot", "mainloop"}


def printed_by(owner: object, name: str, *arguments: object) -> str | None:
    """The output of that method. None if there is none, or if it does more than print."""
    method = getattr(owner, name, None)
    code = getattr(method, "__code__", None)
    if method is None or code is None or _SIDE_EFFECTS.intersection(code.co_names):
        return None
    if inspect.ismethod(method) and code.co_argcount == len(arguments):
        method = method.__func__  # It is a static method in all but its decorator.
    # `sys.stdout` is shared, so two threads at once could leave the wrong one in place.
    with _lock, contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            method(*arguments)
        except Exception:  # The board can still be shown in another way.
            return None
    return output.getvalue().strip("\n") or None
