"""Compares many random programs: `cd tests; python -m random_programs FIRST_SEED COUNT [small]`."""

import collections
import logging
import os
import sys
import tempfile
from pathlib import Path

from random_programs.trial import trials

PER_FILE = 4


def main(first, count, small):
    logging.disable()
    totals = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BOARDGAMES_CACHE_DIR"] = folder
        for start in range(first, first + count, PER_FILE):
            seeds = range(start, min(start + PER_FILE, first + count))
            for seed, found in trials(seeds, Path(folder), small):
                totals.update(["programs", *(it for it in found._fields if getattr(found, it))])
                if any(found):
                    reasons = [found.refusal, *dict.fromkeys(found.faults)]
                    print(seed, found.differences or "", *filter(None, reasons), flush=True)
    print(dict(totals))
    return bool(totals["differences"])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] == ["small"]))
