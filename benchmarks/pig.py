"""Solves Pig, whose positions come back past a roll, with the solve command's defaults.

The rules are those of tests/drafts/games/pig.py. Exits 1 if a value or a target is missed.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DRAFT = Path(__file__).parents[1] / "tests" / "drafts" / "games" / "pig.py"
CASES = {20: (0.6156, 5), 100: (0.5306, 60)}
"""For each goal: the first player's chance to win, and the seconds allowed, compiling included."""


def solve(goal: int, folder: Path) -> bool:
    plugin = folder / f"pig{goal}.py"
    plugin.write_text(DRAFT.read_text().replace("GOAL = 20", f"GOAL = {goal}"))
    command = [sys.executable, "-m", "boardgames", f"--plugin={plugin}", "solve", "pig", "--json"]
    started = time.perf_counter()
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    seconds, chance = time.perf_counter() - started, (report["expected"] + 1) / 2
    known, allowed = CASES[goal]
    print(
        f"Pig to {goal}: {chance:.5f} from {report['nodes']:,} positions in "
        f"{report['seconds']:.1f} s, {seconds:.1f} s in all (target {allowed} s)"
    )
    return bool(round(chance, 4) == known and seconds < allowed)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        passed = [solve(goal, Path(folder)) for goal in CASES]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
