"""The menu for a new game."""

import contextlib
from dataclasses import replace
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from boardgames.core.game import AnyGame, Game
from boardgames.core.options import OptionSpec, option_specs, option_values
from boardgames.errors import InputError, quoted
from boardgames.inspection.start import start_position
from boardgames.play.levels import LEVELS
from boardgames.play.player_spec import PlayerSpec
from boardgames.play.session import Session
from boardgames.play.setup import Setup
from boardgames.registry.catalog import catalog
from boardgames.registry.plugins.summaries import summary
from boardgames.terminal.board.cells import Brush
from boardgames.terminal.capabilities import Capabilities
from boardgames.terminal.tui.error_handling import CatchesErrors, catches, catching
from boardgames.terminal.tui.screens.dialogs import close
from boardgames.terminal.tui.widgets.board import BoardWidget, Scene
from boardgames.terminal.tui.widgets.controls import KeyBar, Spinner

_PEOPLE = {"You against the AI": 1, "Two people": 2, "AI against AI": 0}
_FIRST = {"You": "human", "The AI": "ai", "Toss a coin": "random"}


class MenuScreen(CatchesErrors, Screen[Session | None]):
    """Its result is the new game, or None if the user goes back."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", priority=True),
        Binding("up", "app.focus_previous", priority=True),
        Binding("enter", "start", priority=True),
        ("escape", "back"),
    ]

    def __init__(
        self, setup: Setup, capabilities: Capabilities, game: AnyGame | None = None
    ) -> None:
        """`game` is the one being played, whose options the menu starts from."""
        super().__init__()
        self.capabilities = capabilities
        self.game = game
        self._games = Spinner({name: name for name in catalog().games}, game and game.name, "game")
        self._people = Spinner(_PEOPLE, setup.people, "people")
        self._first = Spinner(_FIRST, setup.first, "first")
        plain = PlayerSpec(compiled=setup.spec.compiled)
        levels = {name: replace(plain, level=name) for name in LEVELS}
        level = setup.spec.effective_level
        current = replace(setup.spec, level=level.name if level else None)
        if current not in levels.values():
            levels[f"{current.describe()}, as set"] = current
        self._level = Spinner(levels, current, "level")
        self._options = Vertical(id="options")
        self._fields: dict[OptionSpec, Spinner | Input] = {}
        self._note = Static(id="note", markup=False)
        self._preview = BoardWidget(Brush.for_players(capabilities, Game.player_names))

    def compose(self) -> ComposeResult:
        with Horizontal(id="menu"):
            with Vertical(id="form"), VerticalScroll(classes="box", can_focus=False) as box:
                box.border_title = "New game"
                yield _row("Game", self._games)
                yield self._options
                yield _row("Players", self._people)
                yield _row("Who starts", self._first)
                yield _row("Level", self._level)
                yield self._note
                yield Button("Start", id="start", compact=True)
            yield self._preview
        yield KeyBar()

    async def on_mount(self) -> None:
        back = "Quit" if self.game is None else "Back"
        hints = [("arrows", "Choose", "next_field"), ("enter", "Start", "start")]
        self.query_one(KeyBar).show([*hints, ("esc", back, "back")])
        await self._show_options()
        self._update_note()

    @on(Spinner.Changed)
    async def _changed(self, event: Spinner.Changed) -> None:
        with catching(self):
            if event.spinner is self._games:
                await self._show_options()
            self._update_note()

    def on_descendant_focus(self) -> None:
        self._update_note()

    @catches
    def on_button_pressed(self) -> None:
        self.action_start()

    def action_next_field(self) -> None:
        self.focus_next()

    def action_back(self) -> None:
        close(self)

    def action_start(self) -> None:
        setup = Setup(people=self._people.value, first=self._first.value, spec=self._level.value)
        try:
            session = setup.begin(self._chosen_game())
        except InputError as error:
            self._note.update(str(error))
            self._note.add_class("problem")
        else:
            close(self, session)

    @on(Input.Changed)
    @catches
    def _show_preview(self) -> None:
        with contextlib.suppress(InputError):  # An option may be only half typed.
            game = self._chosen_game()
            view = game.view(start_position(game))
            self._preview.brush = Brush.for_players(self.capabilities, game.player_names)
            self._preview.visible = bool(view.cells)
            self._preview.show(Scene(view))

    def _chosen_game(self) -> AnyGame:
        options = {spec.name: _value(spec, field) for spec, field in self._fields.items()}
        return catalog().game(self._games.value, options)

    async def _show_options(self) -> None:
        game_class = catalog().entry(self._games.value).game
        values = option_values(self.game) if type(self.game) is game_class else {}
        self._fields = {
            spec: _field(spec, values.get(spec.name, spec.default))
            for spec in option_specs(game_class)
        }
        await self._options.remove_children()
        await self._options.mount_all(
            _row("  " + spec.name.replace("_", " "), field) for spec, field in self._fields.items()
        )
        self._show_preview()

    def _update_note(self) -> None:
        self._first.disabled = self._people.value != 1
        self._level.disabled = self._people.value == 2
        level = self._level.value.effective_level
        notes: dict[Widget | None, str] = {field: spec.help for spec, field in self._fields.items()}
        notes[self._level] = level.description if level else ""
        game_class = catalog().entry(self._games.value).game
        self._note.update(notes.get(self.focused, summary(game_class)))
        self._note.remove_class("problem")


def _row(label: str, field: Widget) -> Horizontal:
    return Horizontal(Label(Content(label)), field, classes="row")


def _field(spec: OptionSpec, value: Any) -> Spinner | Input:
    if spec.kind is bool:
        return Spinner({"yes": True, "no": False}, value, f"option-{spec.name}")
    return Input(str(value), id=f"option-{spec.name}", compact=True, max_length=200)


def _value(spec: OptionSpec, field: Spinner | Input) -> Any:
    try:
        return spec.kind(field.value)
    except ValueError:
        wanted = "a whole number" if spec.kind is int else "a number"
        raise InputError(f"{spec.name} must be {wanted}, not {quoted(field.value)}") from None
