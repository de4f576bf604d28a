"""How `bg match` shows its progress and its result."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)

from boardgames.arena.match import Match
from boardgames.arena.standings import Standing
from boardgames.core.game import describe_game


@contextlib.contextmanager
def progress_bar(match: Match) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each game. The bar shows only on a terminal."""
    standings = list(match.standings.values())
    console = Console(stderr=True)
    progress = Progress(
        BarColumn(bar_width=24),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = progress.add_task("", total=match.games * len(standings))

    def update() -> None:
        done = sum(match.games if it.settled else it.games for it in standings)
        text = _running_score(standings[0]) if len(standings) == 1 else ""
        progress.update(task, completed=done, description=text)

    with progress:
        update()
        yield update


def _running_score(standing: Standing) -> str:
    if not standing.games:
        return ""
    text = f"+{standing.wins} ={standing.draws} -{standing.losses}  {standing.rating.elo:+.0f} Elo"
    if standing.sprt is not None:
        text += f"  LLR {standing.sprt.llr(standing.samples):+.2f}"
    return text


def as_json(match: Match) -> dict[str, Any]:
    pairings = [_pairing_json(standing) for standing in match.standings.values()]
    report = {
        "game": match.game.name,
        "players": list(match.entrants),
        "seed": match.seed,
        "forfeits": {name: match.forfeits[name] for name in match.entrants},
    }
    if len(pairings) == 1:
        return pairings[0] | report
    return report | {"points": _totals(match), "pairings": pairings}


def _pairing_json(standing: Standing) -> dict[str, Any]:
    rating, sprt = standing.rating, standing.sprt
    report: dict[str, Any] = {
        "players": [standing.a, standing.b],
        "games": standing.games,
        "wins": standing.wins,
        "draws": standing.draws,
        "losses": standing.losses,
        "elo": rating.elo,
        "elo_low": rating.low,
        "elo_high": rating.high,
    }
    if sprt is not None:
        report["sprt"] = {
            "elo0": sprt.elo0,
            "elo1": sprt.elo1,
            "llr": sprt.llr(standing.samples),
            "bound": sprt.bound,
            "verdict": standing.verdict,
        }
    return report


def as_text(match: Match) -> str:
    standings = [standing for standing in match.standings.values() if standing.games]
    pairings = [["Pairing", "Wins", "Draws", "Losses", "Elo", "95% interval"]]
    pairings += map(_pairing_row, standings)
    notes = [_sprt_note(standing) for standing in standings]
    notes += [f"Games forfeited by {name}: {count}" for name, count in match.forfeits.items()]
    parts = [
        f"{describe_game(match.game)}, seed {match.seed}",
        _aligned(_cross_table(match)),
        _aligned(pairings),
        "\n".join(filter(None, notes)),
    ]
    return "\n\n".join(filter(None, parts))


def _pairing_row(standing: Standing) -> list[str]:
    elo, low, high = (f"{round(number):+d}" for number in standing.rating)
    interval = f"{low} to {high}"
    if standing.wins == standing.games:
        elo, interval = "sweep", f"{low} or more"
    elif standing.losses == standing.games:
        elo, interval = "swept", f"{high} or less"
    counts = map(str, (standing.wins, standing.draws, standing.losses))
    return [f"{standing.a} vs {standing.b}", *counts, elo, interval]


def _sprt_note(standing: Standing) -> str | None:
    sprt = standing.sprt
    if sprt is None:
        return None
    finding = {
        "H1": f"{standing.a} leads {standing.b} by more than {sprt.elo0:g} Elo",
        "H0": f"{standing.a} does not lead {standing.b} by {sprt.elo1:g} Elo",
        None: f"no verdict on {standing.a} vs {standing.b}",
    }[standing.verdict]
    llr = sprt.llr(standing.samples)
    return f"SPRT: {finding} ({standing.games} games, LLR {llr:+.2f}, bounds {sprt.bound:.2f})"


def _points_against(match: Match) -> dict[tuple[str, str], float]:
    points = {}
    for (a, b), standing in match.standings.items():
        points[a, b], points[b, a] = standing.points, standing.games - standing.points
    return points


def _totals(match: Match) -> dict[str, float]:
    """Each player's points, the most first."""
    totals = dict.fromkeys(match.entrants, 0.0)
    for (name, _), points in _points_against(match).items():
        totals[name] += points
    return dict(sorted(totals.items(), key=lambda item: -item[1]))


def _cross_table(match: Match) -> list[list[str]]:
    against = _points_against(match)
    totals = _totals(match)
    rows = [["Points against", *totals, "Total"]]
    for name, total in totals.items():
        cells = ["-" if other == name else f"{against[name, other]:.1f}" for other in totals]
        rows.append([name, *cells, f"{total:.1f}"])
    return rows


def _aligned(rows: list[list[str]]) -> str:
    """Unlike a rich table, this never cuts a number short to fit the terminal."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *cells in rows:
        line = name + " " * (widths[0] - cell_len(name))
        for cell, width in zip(cells, widths[1:], strict=True):
            line += " " * (2 + width - cell_len(cell)) + cell
        lines.append(line)
    return "\n".join(lines)
