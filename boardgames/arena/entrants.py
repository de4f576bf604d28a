"""Who plays in a match: levels, evaluators, algorithms, and the players of a TOML file."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from boardgames.core.errors import InputError, quoted
from boardgames.core.files import read_text
from boardgames.core.game import AnyGame
from boardgames.play.levels import LEVEL_NAMES, LEVELS, RANDOM
from boardgames.play.players import Player, PlayerSpec
from boardgames.registry.catalog import DEFAULT_EVALUATOR, catalog

MAX_ENTRANTS = 64
MAX_NAME_LENGTH = 60
MAX_FILE_BYTES = 1 << 20
VERSION = 1

Settings = Mapping[str, Any]
"""A `PlayerSpec` as a dict, so that what was left unsaid is still known."""


class Entrant(NamedTuple):
    name: str
    spec: PlayerSpec


def read_players(path: Path) -> dict[str, Settings]:
    """A table of settings for each player, at the top of the file or under `players`."""
    text = read_text(path, MAX_FILE_BYTES)
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    if not isinstance(tables.get("version"), dict) and tables.pop("version", VERSION) != VERSION:
        raise InputError(f"{path}: this program reads only version {VERSION} of a players file")
    if list(tables) == ["players"] and isinstance(tables["players"], dict):
        tables = tables["players"]
    for name, settings in tables.items():
        try:
            if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable() and "#" not in name):
                raise InputError(f"a name has 1 to {MAX_NAME_LENGTH} characters, and no #")
            if not isinstance(settings, dict):
                raise InputError("settings belong under a heading with the player's name, [NAME]")
            PlayerSpec.from_dict(settings)
        except InputError as error:
            raise InputError(f"{path}: {quoted(name)}: {error}") from None
    return tables


def enter(
    game: AnyGame, names: Sequence[str], defined: Mapping[str, Settings], shared: PlayerSpec
) -> list[Entrant]:
    """The named players. The limits of `shared` cap theirs, and its other settings fill gaps."""
    if not 2 <= len(names) <= MAX_ENTRANTS:
        raise InputError(f"a match needs from 2 to {MAX_ENTRANTS} players, not {len(names)}")
    entrants = []
    seen: Counter[str] = Counter()
    for name in names:
        settings = _settings(game, name, defined)
        try:
            spec = _with_shared(settings, shared)
            if spec.depth == 0:
                raise InputError("a player needs a depth of at least 1")
            Player(game, spec)  # a wrong setting is bad input, not a forfeit
        except InputError as error:
            raise InputError(f"player {name}: {error}") from None
        seen[name] += 1
        entrants.append(Entrant(name if seen[name] == 1 else f"{name}#{seen[name]}", spec))
    return entrants


def _settings(game: AnyGame, name: str, defined: Mapping[str, Settings]) -> Settings:
    evaluators = [DEFAULT_EVALUATOR, *catalog().entry(game.name).evaluators]
    if name in defined:
        return defined[name]
    if name.lower() in LEVEL_NAMES:
        return {"level": name}
    if name in evaluators:
        return {"evaluator": name}
    if name in catalog().searchers:
        return {"algorithm": name}
    known = dict.fromkeys([*defined, *LEVELS, RANDOM.name, *evaluators, *catalog().searchers])
    raise InputError(f"unknown player {quoted(name)}; choose from {', '.join(known)}")


def _with_shared(settings: Settings, shared: PlayerSpec) -> PlayerSpec:
    gaps = {"threads": shared.threads, "table_mb": shared.table_mb}
    spec = PlayerSpec.from_dict({**gaps, **settings})
    if spec.level is None and spec.effective_level is not None:
        spec = replace(spec, evaluator=DEFAULT_EVALUATOR)  # no level is implied in a match
    level = spec.effective_level
    own_depth = spec.depth
    if own_depth is None and level is not None and level.depths is not None:
        own_depth = level.depths[1]
    if isinstance(own_depth, int):
        shallower = isinstance(shared.depth, int) and shared.depth < own_depth
    else:
        shallower = shared.depth is not None
    return replace(
        spec,
        depth=shared.depth if shallower else spec.depth,
        time=min(filter(None, [spec.time, shared.time]), default=None),
        nodes=min(filter(None, [spec.nodes, shared.nodes]), default=None),
        compiled=spec.compiled and shared.compiled,
    )
