"""Makes `bg VERB GAME` from one function: a command for each game, with that game's flags.

The function's first parameter takes the game. A parameter whose type is a dataclass stands for
a group of flags, one for each field. Any other parameter is a flag or argument of its own.
"""

import dataclasses
import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from boardgames.cli.output import summary
from boardgames.core.options import OptionSpec, option_specs
from boardgames.registry.catalog import GameEntry, catalog

EVALUATOR_OPTIONS = "evaluator_options"
"""A group's field of this name stands for the flags of the game's evaluators."""


class _GameGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if not args[0].startswith("-"):
            catalog().entry(args[0])  # names the games there are, if this is none of them
        return super().resolve_command(ctx, args)


def add_game_verb(
    app: typer.Typer, verb: Callable[..., None], without_game: Callable[..., None] | None = None
) -> None:
    """`without_game` is the group's typer callback, for a verb that works with no game named."""
    group = typer.Typer(
        cls=_GameGroup,
        help=inspect.getdoc(verb),
        subcommand_metavar="GAME [OPTIONS]",
        no_args_is_help=without_game is None,
    )
    if without_game is not None:
        group.callback(invoke_without_command=True)(without_game)
    for name, entry in catalog().games.items():
        group.command(name, help=summary(entry.game))(_command(verb, entry))
    app.add_typer(group, name=verb.__name__)


def _flag(spec: OptionSpec, optional: bool = False) -> Parameter:
    """An optional flag is None unless it is given."""
    info = typer.Option(help=spec.help, show_default=str(spec.default) if optional else True)
    kind: Any = spec.kind | None if optional else spec.kind
    default = None if optional else spec.default
    return Parameter(
        spec.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
    )


def _parameters(function: Callable[..., object]) -> list[Parameter]:
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in parameters]


def _command(verb: Callable[..., None], entry: GameEntry) -> Callable[..., None]:
    game_flags = [_flag(spec) for spec in option_specs(entry.game)]
    evaluator_flags = {
        spec.name: _flag(spec, optional=True)
        for evaluator in entry.evaluators.values()
        for spec in option_specs(evaluator)
    }

    def flags_of(parameter: Parameter) -> list[Parameter]:
        if parameter.name == EVALUATOR_OPTIONS:
            return list(evaluator_flags.values())
        if dataclasses.is_dataclass(parameter.annotation):
            return [flag for it in _parameters(parameter.annotation) for flag in flags_of(it)]
        return [parameter]

    def value_of(parameter: Parameter, given: dict[str, Any]) -> Any:
        if parameter.name == EVALUATOR_OPTIONS:
            return {name: given[name] for name in evaluator_flags if given[name] is not None}
        if dataclasses.is_dataclass(parameter.annotation):
            group: Any = parameter.annotation
            return group(**{it.name: value_of(it, given) for it in _parameters(group)})
        return given[parameter.name]

    own = _parameters(verb)[1:]

    def command(**given: Any) -> None:
        game = entry.game(**{flag.name: given[flag.name] for flag in game_flags})
        verb(game, **{parameter.name: value_of(parameter, given) for parameter in own})

    flags = game_flags + [flag for parameter in own for flag in flags_of(parameter)]
    command.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    command.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return command
