"""Compares this version's start-up and search times with another's, through both command lines.

Exits 1 if a job is slower than the limit allows, if the two versions give different values, or if
either does not compile. Equal node counts show that a change has not altered a search.
"""

import argparse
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

Kind = Literal["cold", "warm", "search", "rate"]

# Without -P, both versions would import the package in the working folder.
PROGRAM = ("-P", "-m", "boardgames")
MCTS = "--algorithm mcts --seed 1"
# The searches are sized to take about a second each.
DEPTHS = {
    "connect4": 15,
    "maxconnect4": 15,
    "checkers": 16,
    "minicheckers --evaluator formula": 32,
    "connect4 --rows 8 --cols 7 --evaluator formula": 18,
    "connect4 --rows 10 --cols 12": 10,
}
SIMULATIONS = {
    "connect4": 600_000,
    "maxconnect4": 600_000,
    "checkers": 200_000,
    "minicheckers": 400_000,
}
MORE_GAMES = Path(__file__).parents[1] / "tests" / "natural" / "more"
"""Nothing is tuned on these, so they show what a new game gains."""
SOLVES = (
    "connect4 --moves 44435",
    "maxconnect4 --rows 5 --cols 6",
    "maxconnect4 --moves 44355362",
    "checkers --position B:W6,20,28,29,30:B3,4,5,7,12,21,31,32",
    "checkers --size 6",
)
# The solver is tuned on the lines from 501 on.
SET_LINES = {"L3_R1": 500, "L2_R1": 500, "L1_R1": 500, "L2_R2": 500, "L1_R2": 200, "L1_R3": 20}


class Job(NamedTuple):
    label: str
    kind: Kind
    """A cold or warm start is timed as a whole process, and a search by its own report.

    A rate is a search whose value may differ, and is compared by its time for a million nodes.
    """
    command: str
    stdin: str = ""
    plugin: Path | None = None


class Run(NamedTuple):
    seconds: float
    nodes: int
    values: tuple[float, ...]


START_KINDS: tuple[Kind, ...] = ("cold", "warm")
JOBS = [
    *(
        Job(f"{kind} {game}", kind, f"analyze {game} --depth 1")
        for kind in START_KINDS
        for game in ("connect4", "checkers")
    ),
    *(
        Job(
            f"engine {game}",
            "rate" if game in SIMULATIONS else "search",
            f"analyze {game} --depth {depth}",
        )
        for game, depth in DEPTHS.items()
    ),
    *(
        Job(f"mcts {game}", "rate", f"analyze {game} {MCTS} --nodes {nodes}")
        for game, nodes in SIMULATIONS.items()
    ),
    *(
        Job(f"natural {file.stem}", "rate", f"analyze {file.stem} {MCTS} --time 0.5", plugin=file)
        for file in sorted(MORE_GAMES.glob("*.py"))
    ),
    *(Job(f"solver {position}", "search", f"solve {position}") for position in SOLVES),
]


def pons_jobs(folder: Path) -> list[Job]:
    jobs = []
    for name, count in SET_LINES.items():
        lines = (folder / f"Test_{name}").read_text().splitlines()[:count]
        command = "solve connect4 --batch - --check --fresh-table"
        jobs.append(Job(f"set {name}", "search", command, "\n".join(lines)))
    return jobs


def run(job: Job, python: str, cache: Path) -> Run:
    if job.kind == "cold" and cache.exists():
        shutil.rmtree(cache)
    command = [python, *PROGRAM, *job.command.split(), "--json"]
    command += ["--plugin", str(job.plugin)] if job.plugin else []
    environment = os.environ | {"BOARDGAMES_CACHE_DIR": str(cache)}
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, input=job.stdin, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{job.label}: {python} failed\n{done.stderr}")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    if not all(row["compiled"] for row in rows):
        sys.exit(f"{job.label}: {python} did not compile\n{done.stderr}")
    searching, nodes = (sum(row[key] for row in rows) for key in ("seconds", "nodes"))
    if job.kind == "rate":
        return Run(searching / nodes * 1e6, nodes, ())
    if job.kind == "search":
        return Run(searching, nodes, tuple(row.get("score", row.get("value")) for row in rows))
    return Run(seconds, nodes, ())


def compare(
    job: Job, other_python: str, caches: Path, rounds: int, limit: float
) -> tuple[float, bool]:
    """Prints the job's row, and returns its ratio and whether it passed."""
    sides = ((sys.executable, caches / "ours"), (other_python, caches / "theirs"))
    if job.kind != "cold":
        for side in sides:
            run(job, *side)  # fills the cache
    ours: list[Run] = []
    theirs: list[Run] = []
    for number in range(rounds):
        # The two take turns to go first, so that a change in the machine's load falls on both.
        turns = [(ours, sides[0]), (theirs, sides[1])]
        for runs, side in reversed(turns) if number % 2 else turns:
            runs.append(run(job, *side))
    pairs = list(zip(ours, theirs, strict=True))
    ratio = statistics.median(own.seconds / peer.seconds for own, peer in pairs)
    failures = []
    if ratio > limit:
        failures.append("too slow")
    if any(own.values != peer.values for own, peer in pairs):
        failures.append("different values")
    seconds = statistics.median(own.seconds for own in ours)
    nodes = "same" if ours[0].nodes == theirs[0].nodes else f"{ours[0].nodes / theirs[0].nodes:.3f}"
    row = f"{job.label:<42.41}{seconds:>8.3f} s{ratio:>8.3f}{nodes:>8}"
    print(row, *failures, sep="  ", flush=True)
    return ratio, not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", metavar="PYTHON", help="an interpreter with the other version")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the jobs with TEXT in their name"
    )
    parser.add_argument("--rounds", type=int, default=5, metavar="N")
    parser.add_argument("--limit", type=float, default=1.1, help="the highest ratio that passes")
    parser.add_argument("--sets", type=Path, metavar="FOLDER", help="Pascal Pons's test sets")
    args = parser.parse_args()
    jobs = JOBS + (pons_jobs(args.sets) if args.sets else [])
    jobs = [job for job in jobs if args.only in job.label]
    if not jobs:
        parser.error(f"no job has {args.only!r} in its name")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if shutil.which(args.python) is None:
        parser.error(f"cannot run {args.python}")
    print(f"{f'median of {args.rounds}':<42}{'ours':>10}{'ratio':>8}{'nodes':>8}")
    with tempfile.TemporaryDirectory() as caches:
        rows = [compare(job, args.python, Path(caches), args.rounds, args.limit) for job in jobs]
    ratios, passed = zip(*rows, strict=True)
    mean = statistics.geometric_mean(ratios)
    print(
        f"{sum(passed)} of {len(jobs)} jobs passed; the geometric mean of the ratios is {mean:.3f}"
    )
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
