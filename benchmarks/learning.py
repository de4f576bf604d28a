"""How strong the default AI is in games that it has only the rules of.

    python benchmarks/learning.py natural [GAME ...] [--seconds 0]
    python benchmarks/learning.py connect4 Test_L1_R3

`natural` learns each game of tests/natural, unless the time for that is 0, and plays the default AI
against plain UCT at equal time. Where the score is low, it counts the losses that a random opening
had already forced. `connect4` counts the wins and draws that a search of fixed size gives away in
the positions of one of Pascal Pons's test sets, judged by BitBully from the `peers` extra.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from boardgames import (
    IterativeDeepening,
    Limits,
    Puct,
    Searcher,
    SearchOptions,
    load_game,
    load_model,
)
from boardgames.arena.rating.elo import wilson_interval
from boardgames.registry.catalog import catalog
from boardgames_connect4.evaluators.formulas import Threats

GAMES = {file.stem: file for file in Path(__file__).parents[1].glob("tests/natural/*/*.py")}
SECONDS_PER_MOVE = 0.02
LOW_SCORE, PROOF_SECONDS = 0.65, 1.5
NODES = 10_000
HELD_OUT = 200
"""The constants of `puct` were chosen on the positions after these."""


def bg(*arguments: object) -> Any:
    command = [sys.executable, "-m", "boardgames", *map(str, arguments), "--seed", "1", "--json"]
    ran = subprocess.run(command, capture_output=True, text=True)
    if ran.returncode != 0:
        sys.exit(ran.stderr)
    return json.loads(ran.stdout)


def forced_losses(name: str, match_file: Path, model: str | None) -> int:
    """In how many of its lost games the default AI is proven to have had no way out."""
    catalog().load_file(GAMES[name])
    game, count = load_game(name), 0
    engine = IterativeDeepening(game, load_model(model, game) if model else None)
    for record in map(json.loads, match_file.read_text().splitlines()[1:]):
        seat = [player["name"] for player in record["players"]].index("default")
        if record["match"]["winner"] == 1 - seat:
            state = game.after(" ".join(record["moves"][: record["match"]["opening_plies"]]))
            score = engine.search(state, Limits(seconds=PROOF_SECONDS)).score
            count += score.is_loss if state.player == seat else score.is_win
    return count


def against_mcts(name: str, seconds: float, games: int, folder: Path) -> float:
    plugin, learned, model = ("--plugin", GAMES[name]), "no learning", None
    if seconds:
        run = bg(*plugin, "learn", name, "--time", seconds)
        kept = f"kept, {run['contest']['algorithm']}" if run["is_default"] else "dropped"
        learned = f"{run['games']:,} games of self-play, {run['contest']['score']:.0%}, {kept}"
        model = run["model"]
    file = folder / f"{name}.jsonl"
    flags = "--time", SECONDS_PER_MOVE, "--games", games, "--out", file
    match = bg(*plugin, "match", name, "default", "mcts", *flags)
    score: float = (match["wins"] + match["draws"] / 2) / match["games"]
    low, high = wilson_interval(score, match["games"])
    results = "-".join(str(match[key]) for key in ("wins", "draws", "losses"))
    print(f"{name:<12} {results:>10} {score:6.1%} ({low:.0%} to {high:.0%})  {learned}", flush=True)
    if score < LOW_SCORE:
        print(f"{'':<12} {forced_losses(name, file, model)} losses were forced by their openings")
    return score


def given_away(search: Searcher[Any, Any], scores: dict[str, dict[int, int]]) -> str:
    game, mistakes = search.game, []
    for moves, by_column in scores.items():
        search.reset()
        state = game.after(moves)
        column = int(game.format_move(state, search.search(state, Limits(nodes=NODES)).best_move))
        chosen, best = by_column[column - 1], max(by_column.values())
        mistakes.append((chosen > 0) - (chosen < 0) < (best > 0) - (best < 0))
    first, whole = statistics.mean(mistakes[:HELD_OUT]), statistics.mean(mistakes)
    return f"{search.name} {first:.1%} of the first {HELD_OUT}, {whole:.1%} of all"


def against_solver(positions: Path, seconds: float, folder: Path) -> None:
    from bitbully import BitBully, Board

    run = bg("learn", "connect4", "--time", seconds, "--out", (model := folder / "connect4.npz"))
    print(f"{run['games']:,} games of self-play; the contest chose {run['contest']['algorithm']}")
    judge, game, options = BitBully(), load_game("connect4"), SearchOptions(table_mb=4)
    lines = [line.split()[0] for line in positions.read_text().splitlines()]
    scores = {
        line: judge.score_all_moves(Board([int(move) - 1 for move in line])) for line in lines
    }
    for name, evaluator in ("the new model", load_model(model, game)), ("the shipped one", None):
        for search in IterativeDeepening, Puct:
            print(f"{name}: {given_away(search(game, evaluator, options), scores)}")
    print(f"the formula: {given_away(IterativeDeepening(game, Threats(), options), scores)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    natural, connect4 = parts.add_parser("natural"), parts.add_parser("connect4")
    natural.add_argument("names", nargs="*", default=sorted(GAMES))
    natural.add_argument("--seconds", type=float, default=120)
    natural.add_argument("--games", type=int, default=200)
    connect4.add_argument("positions", type=Path)
    connect4.add_argument("--seconds", type=float, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BOARDGAMES_DATA_DIR"] = folder  # The user's own models must not play.
        if args.part == "connect4":
            against_solver(args.positions, args.seconds, Path(folder))
        else:
            scores = [
                against_mcts(name, args.seconds, args.games, Path(folder)) for name in args.names
            ]
            print(f"mean {statistics.mean(scores):.1%}")


if __name__ == "__main__":
    main()
