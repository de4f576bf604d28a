"""What the first page offers: the games, the levels and the saved games."""

from pathlib import Path

from boardgames.core.options import option_specs
from boardgames.play.deals import shuffles
from boardgames.play.levels import DEFAULT_LEVEL, LEVELS
from boardgames.play.session import Session
from boardgames.registry.catalog import catalog
from boardgames.registry.plugins.summaries import summary
from boardgames.web.jobs.scene import Json, scene


def games_and_levels() -> Json:
    games = [
        {
            "name": name,
            "summary": summary(entry.game),
            "options": [
                spec._asdict() | {"kind": spec.kind.__name__} for spec in option_specs(entry.game)
            ],
        }
        for name, entry in catalog().games.items()
    ]
    levels = [{"name": level.name, "description": level.description} for level in LEVELS.values()]
    return {"games": games, "levels": levels, "default_level": DEFAULT_LEVEL.name}


def preview(path: Path) -> Json:
    session = Session.load(path)
    return {
        "line": line_json(session),
        "names": [seat.name for seat in session.seats],
        "people": session.people,
        "scene": scene(session),
    }


def line_json(session: Session) -> Json:
    """The session as the JSON of a `messages.Line`."""
    data = session.record().to_dict()
    if not (shuffles(session.game) or session.is_set_up):
        data["start"] = None
    return {key: data[key] for key in ("game", "options", "start", "moves", "ending")}
