"""Compares many random programs: `cd tests; python -m random_programs FIRST_SEED COUNT`."""

import collections
import logging
import os
import sys
import tempfile
from pathlib import Path

from random_programs.trial import trials


def main(first, count):
    logging.disable()
    totals = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BOARDGAMES_CACHE_DIR"] = folder
        for start in range(first, first + count, 20):
            seeds = range(start, min(start + 20, first + count))
            for seed, found in trials(seeds, Path(folder)):
                totals.update(["programs", *(it for it in found._fields if getattr(found, it))])
                if any(found):
                    reasons = [found.refusal, *dict.fromkeys(found.faults)]
                    print(seed, found.differences or "", *filter(None, reasons), flush=True)
    print(dict(totals))
    return bool(totals["differences"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
