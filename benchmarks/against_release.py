"""Start-up and search times of this version against another, through the command line of both.

Exits 1 if a ratio of our time to theirs is over its limit, if the two give different values, or
if either does not compile.
"""

import argparse
import functools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Literal, NamedTuple

Kind = Literal["cold", "warm", "search"]

START_LIMITS: dict[Kind, float] = {"cold": 0.6, "warm": 1.0}
SEARCH_LIMIT, SETS_LIMIT = 1.1, 0.7
# Without -P, both would import the package in the working folder.
PROGRAM = ("-P", "-m", "boardgames")
FORMULA = "--evaluator formula"
"""Version 0.1.0 has it as its default, and knows no such name."""
MCTS = "--algorithm mcts --seed 1"
STARTED_GAMES = ("connect4", "checkers")
# Most searches are sized to take version 0.1.0 from half a second to a second.
DEPTHS = {
    "connect4": 18,
    "maxconnect4": 16,
    "checkers": 16,
    "minicheckers": 32,
    "connect4 --rows 8 --cols 7": 18,
    "connect4 --rows 10 --cols 12": 10,
}
SIMULATIONS = {
    "connect4": 600_000,
    "maxconnect4": 600_000,
    "checkers": 200_000,
    "minicheckers": 400_000,
}
POSITIONS = {
    "connect4": "--moves 44435",
    "maxconnect4": "--moves 733354616526131",
    "checkers": "--position B:W6,20,28,29,30:B3,4,5,7,12,21,31,32",
    "minicheckers": "",
}
BOARD_LIMITS = {
    "connect4 --rows 7 --cols 6": 0.7,
    "maxconnect4 --rows 5 --cols 6": 0.33,
    "checkers --size 6": 0.5,
}
# The solver is tuned on the lines from 501 on.
SET_LINES = {"L3_R1": 500, "L2_R1": 500, "L1_R1": 500, "L2_R2": 500, "L1_R2": 200, "L1_R3": 20}


class Job(NamedTuple):
    label: str
    kind: Kind
    command: str
    limit: float = SEARCH_LIMIT
    same_values: bool = True
    """False where each version has its own default evaluator, or its own random games."""
    lines: str = ""
    """The command's input."""


class Run(NamedTuple):
    seconds: float
    values: tuple[float, ...]


JOBS = [
    *(
        Job(f"{kind} {game}", kind, f"analyze {game} --depth 1", limit, same_values=False)
        for kind, limit in START_LIMITS.items()
        for game in STARTED_GAMES
    ),
    *(
        Job(f"engine {game}", "search", f"analyze {game} --depth {depth} {FORMULA}")
        for game, depth in DEPTHS.items()
    ),
    *(
        Job(f"mcts {game}", "search", f"analyze {game} {MCTS} --nodes {nodes}", same_values=False)
        for game, nodes in SIMULATIONS.items()
    ),
    *(Job(f"solver {game}", "search", f"solve {game} {it}") for game, it in POSITIONS.items()),
    *(Job(f"board {it}", "search", f"solve {it}", limit) for it, limit in BOARD_LIMITS.items()),
]


def set_jobs(folder: Path) -> list[Job]:
    command = "solve connect4 --batch - --check --fresh-table"
    return [
        Job(f"set {name}", "search", command, SETS_LIMIT, lines="\n".join(lines[:count]))
        for name, count in SET_LINES.items()
        for lines in [(folder / f"Test_{name}").read_text().splitlines()]
    ]


@functools.cache
def names_the_formula(python: str) -> bool:
    return b'"formula"' in subprocess.check_output([python, *PROGRAM, "games", "--json"])


def run(job: Job, python: str, cache: Path) -> Run:
    if job.kind == "cold" and cache.exists():
        shutil.rmtree(cache)
    words = job.command if names_the_formula(python) else job.command.removesuffix(FORMULA)
    command = [python, *PROGRAM, *words.split(), "--json"]
    environment = os.environ | {"BOARDGAMES_CACHE_DIR": str(cache)}
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, input=job.lines, capture_output=True, text=True)
    wall = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{job.label}: {python} failed\n{done.stderr}")
    results = [json.loads(line) for line in done.stdout.splitlines()]
    if not all(it["compiled"] for it in results):
        sys.exit(f"{job.label}: {python} did not compile\n{done.stderr}")
    values = tuple(it["score"] if "score" in it else it["value"] for it in results)
    return Run(sum(it["seconds"] for it in results) if job.kind == "search" else wall, values)


def compare(job: Job, other: str, caches: Path, rounds: int) -> bool:
    """Prints the job's row, and returns whether it passed."""
    sides = ((sys.executable, caches / "ours"), (other, caches / "theirs"))
    if job.kind == "warm":
        for side in sides:
            run(job, *side)  # fills the cache
    # The two take turns, so that a change in the machine's load falls on both.
    pairs = [[run(job, *side) for side in sides] for _ in range(rounds)]
    ours, theirs = (
        statistics.median(it.seconds for it in runs) for runs in zip(*pairs, strict=True)
    )
    ratio, limit = ours / theirs, job.limit
    faults = ["missed"] if ratio > limit else []
    if job.same_values:
        found = {(own.values, peer.values) for own, peer in pairs}
        faults += sorted(f"{own} against {peer}" for own, peer in found if own != peer)
    row = f"{job.label:<36}{ours:>8.3f} s{theirs:>8.3f} s{ratio:>7.2f}{limit:>7.2f}"
    print(row, *faults, sep="  ", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", metavar="PYTHON", help="an interpreter with the other version")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the jobs with TEXT in their name"
    )
    parser.add_argument("--rounds", type=int, default=3, metavar="N")
    parser.add_argument("--sets", type=Path, metavar="FOLDER", help="Pascal Pons's test sets")
    given = parser.parse_args()
    jobs = JOBS + (set_jobs(given.sets) if given.sets else [])
    jobs = [job for job in jobs if given.only in job.label]
    if not jobs:
        parser.error(f"no job has {given.only!r} in its name")
    if given.rounds < 1:
        parser.error("--rounds must be at least 1")
    if shutil.which(given.python) is None:
        parser.error(f"cannot run {given.python}")
    print(f"{f'median of {given.rounds}':<36}{'ours':>10}{'theirs':>10}{'ratio':>7}{'limit':>7}")
    with tempfile.TemporaryDirectory() as caches:
        passed = [compare(job, given.python, Path(caches), given.rounds) for job in jobs]
    print(f"{sum(passed)} of {len(jobs)} jobs passed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
