"""The entry point: sets the process up, runs one command, and exits safely."""

import _thread
import atexit
import contextlib
import gc
import os
import signal
import sys
import threading

from boardgames.cli.exit_status import INTERRUPTED
from boardgames.system.console import set_up_streams

# Imports make some 100,000 objects that live to the end. At Python's default threshold, the
# garbage collector's passes over them take a tenth of the start-up time.
OBJECTS_BETWEEN_COLLECTIONS = 200_000
_REPEAT_AFTER_SECONDS = 0.01


def main() -> None:
    status = INTERRUPTED
    clean_up = contextlib.ExitStack()
    try:
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:  # the caller closed it
                setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115, PTH123
        set_up_streams()
        sys.unraisablehook = _repeat_lost_interrupt
        # Registered first, so that it runs after every library's own exit handler.
        atexit.register(lambda: _skip_shutdown_if_unsafe(status))
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        # These imports are slow enough for a Ctrl-C to land in them, so they are inside the `try`.
        from boardgames.cli.app import run
        from boardgames.registry.plugins.discovery import only_bundled_were_imported
        from boardgames.registry.submissions.working_copies import enter_last_copy
        from boardgames.system.shell import expanded

        clean_up.callback(enter_last_copy)
        gc.freeze()
        status = run(expanded(sys.argv[1:]))
        # Python skips frozen objects as it shuts down, but an author's open file must be flushed.
        if only_bundled_were_imported():
            gc.freeze()
    except KeyboardInterrupt:
        pass
    except BaseException as error:
        code = error.code or 0 if isinstance(error, SystemExit) else 1
        status = code if isinstance(code, int) else 1
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        clean_up.close()
    sys.exit(status)


def _repeat_lost_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a `__del__`, or in the clean-up after an import."""
    if unraisable.exc_type is KeyboardInterrupt:
        # Raised at once, it would land in this hook and be dropped again.
        threading.Timer(_REPEAT_AFTER_SECONDS, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)


def _skip_shutdown_if_unsafe(status: int) -> None:
    """Exits at once, without Python's shutdown, after Ctrl-C or while a thread of ours still runs.

    A thread that could not be stopped, such as a compile, may crash while Python shuts down. After
    a Ctrl-C that landed in an `exec`, Python would also replace the exit status with a signal.
    """
    if status != INTERRUPTED:
        from boardgames.runtime.threads import tasks_left

        if not tasks_left():
            return
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)
