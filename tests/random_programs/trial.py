"""Runs random programs both ways."""

import random

from both_ways import compare, load_module
from random_programs import PRELUDE, program

CALLS = 8


def trials(seeds, folder, small=False):
    path = folder / f"programs_{seeds[0]}.py"
    path.write_text("\n\n".join([PRELUDE, *(program(seed, small) for seed in seeds)]))
    module = load_module(path, "programs")
    for seed in seeds:
        chooser = random.Random(seed)
        inputs = [(chooser.randint(-9, 9), chooser.randint(-9, 9)) for _ in range(CALLS)]
        yield seed, compare(getattr(module, f"main_{seed}"), inputs)
