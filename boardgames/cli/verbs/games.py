"""`bg games`"""

import typer

from boardgames.cli.flags import Json
from boardgames.cli.output import print_json, summary
from boardgames.registry.catalog import DEFAULT_EVALUATOR, GameEntry, catalog


def games(json: Json = False) -> None:
    """List the games, their plugins and their evaluators."""
    entries = catalog().games
    if json:
        print_json(
            [
                {"name": name, "plugin": entry.plugin, "evaluators": list(_evaluators(entry))}
                for name, entry in entries.items()
            ]
        )
        return
    for name, entry in entries.items():
        print(f"{name} (plugin {entry.plugin}): {summary(entry.game)}")
        for evaluator, description in _evaluators(entry).items():
            print(f"    {evaluator:<12}{description}")


def _evaluators(entry: GameEntry) -> dict[str, str]:
    default = entry.game().evaluator()
    described = {} if default is None else {DEFAULT_EVALUATOR: summary(default)}
    return described | {name: summary(kind) for name, kind in entry.evaluators.items()}


def register(app: typer.Typer) -> None:
    app.command()(games)
