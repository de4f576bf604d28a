"""Compares random programs: in tests/support, `python -m random_programs FIRST_SEED COUNT [MODE]`.

The mode is `small`; `classes`, for programs about classes and caches; `boards`, for what the
compiler optimises; `moves`, for the loops that playouts draw moves from; or `arrays`, for numpy,
copies, play in place, text templates and tested lists.
A line is printed for each program that differs, is refused or leaves a call to Python, and the
totals after every hundred.
"""

import collections
import functools
import logging
import os
import sys
import tempfile
import time
import warnings
from pathlib import Path

from random_programs.trial import array_trials, board_trials, class_trials, move_trials, trials

PER_FILE = 4
PER_REPORT = 100
MODES = {
    "": trials,
    "small": functools.partial(trials, small=True),
    "classes": class_trials,
    "boards": board_trials,
    "moves": move_trials,
    "arrays": array_trials,
}


def outcome(comparison):
    if comparison.differences:
        return "DIFFERENT"
    if comparison.obstacle:
        return "refused"
    return "compiled, with calls left to Python" if comparison.deopts else "compiled"


def main(first, count, mode=""):
    logging.disable()
    warnings.simplefilter("ignore", RuntimeWarning)  # numpy warns of each division by zero
    totals = collections.Counter(DIFFERENT=0)
    for start in range(first, first + count, PER_FILE):
        seeds = range(start, min(start + PER_FILE, first + count))
        with tempfile.TemporaryDirectory() as folder:
            os.environ["BOARDGAMES_CACHE_DIR"] = folder
            for seed, comparison in MODES[mode](seeds, Path(folder)):
                totals[outcome(comparison)] += 1
                if any(comparison):
                    reasons = filter(None, [comparison.obstacle, *dict.fromkeys(comparison.deopts)])
                    print(
                        seed,
                        outcome(comparison),
                        comparison.differences or "",
                        *reasons,
                        flush=True,
                    )
                if totals.total() % PER_REPORT == 0 or totals.total() == count:
                    seconds = round(time.process_time())
                    print(f"{totals.total()} programs in {seconds} s: {dict(totals)}", flush=True)
    return bool(totals["DIFFERENT"])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), *sys.argv[3:]))
