"""The part of the play screen that turns clicks and keys into a move."""

from abc import abstractmethod

from textual import events, on

from boardgames.core.game import move_paths
from boardgames.play.session import Session
from boardgames.render.view import Square
from boardgames.terminal.board.cells import Mark
from boardgames.terminal.board.picture import merge_marks
from boardgames.terminal.capabilities import Capabilities
from boardgames.terminal.tui.animation import with_piece_moved
from boardgames.terminal.tui.error_handling import catches
from boardgames.terminal.tui.move_input import MoveInput
from boardgames.terminal.tui.move_picker import MovePicker, Target
from boardgames.terminal.tui.screens.game_screen import GameScreen
from boardgames.terminal.tui.search_thread import SearchThread
from boardgames.terminal.tui.widgets.board import BoardWidget, Scene

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_COMMAND_KEYS = "urtmnvq!?"


class InputScreen(GameScreen):
    def __init__(
        self, session: Session, capabilities: Capabilities, search_thread: SearchThread
    ) -> None:
        super().__init__(session, capabilities, search_thread)
        self.picker = MovePicker({})
        self.move_input = MoveInput(session)
        self.message = ""
        """A message that stays in the status line until the next key or click."""
        self._last_pointed: dict[int, Square] = {}

    @abstractmethod
    def make_move(self, name: str, hops_shown: int) -> None: ...

    def reset_input(self) -> None:
        """Forgets any half-made move, and offers the moves of the current position."""
        session = self.session
        legal = session.legal_moves() if session.person_to_move else {}
        paths = move_paths(session.game, session.state, list(legal.values()))
        near = self._last_pointed.get(session.state.player)
        self.picker = MovePicker(dict(zip(legal, paths, strict=True)), self.view().gravity, near)
        self.move_input.clear()
        self.message = ""

    def scene(self) -> Scene:
        scene, picker = super().scene(), self.picker
        view, cursor = scene.view, picker.cursor
        targets = picker.squares
        if self.move_input.text:
            names = self.move_input.matching_moves(self.move_input.text)
            targets, cursor = [square for name in names for square in picker.paths[name]], None
        if len(picker.picked) > 1:
            view = with_piece_moved(view, picker.picked[0], picker.picked[-1])
        pointed = [cursor] if isinstance(cursor, tuple) else []
        marks = merge_marks(
            *((mark, [square]) for square, mark in scene.marks.items()),
            (Mark.TARGET, targets),
            (Mark.SELECTED, picker.picked),
            (Mark.CURSOR, pointed),
        )
        return Scene(view, marks, (self.session.state.player, pointed[0][1]) if pointed else None)

    def redraw(self) -> None:
        super().redraw()
        self.choices.display = bool(self.picker.choices)
        self.choices.show(self.picker.choices, self.picker.cursor)

    def on_key(self, event: events.Key) -> None:
        char = event.character if event.is_printable else None
        if char and (choice := self.picker.choice_for_key(char)):
            self._pick(choice)
        elif char and char != " " and (char not in _COMMAND_KEYS or self.move_input.wants(char)):
            self.message = ""
            self.picker.clear()
            self._submit(self.move_input.press(char))
        elif not (self.session.person_to_move and self._handle_control_key(event.key)):
            return
        event.stop()
        event.prevent_default()

    @on(BoardWidget.SquarePointed)
    @catches
    def _pointed(self, event: BoardWidget.SquarePointed) -> None:
        square = self.picker.square_meant_by(event.square)
        if event.clicked and self.session.person_to_move:
            self._pick(event.square)
        elif square not in (None, self.picker.cursor):
            self.picker.cursor = square
            self.redraw()

    def action_choose(self, index: int) -> None:
        if index < len(self.picker.choices):
            self._pick(self.picker.choices[index])

    def _handle_control_key(self, key: str) -> bool:
        """Handles a key that is not part of a move's name. Returns whether it had a use."""
        picker, move_input = self.picker, self.move_input
        if key in ("enter", "space") and move_input.text:
            if key == "enter" or move_input.text in picker.paths:
                self._submit(move_input.enter())
        elif key in ("enter", "space") or (key == "down" and picker.gravity):
            if picker.cursor is not None and not move_input.closes_last_move():
                self._pick(picker.cursor)
        elif key == "backspace" and move_input.text:
            move_input.erase()
            self.redraw()
        elif key in (*_ARROWS, "tab", "shift+tab", "escape", "backspace"):
            move_input.reset()
            self.message = ""
            direction = -1 if self.board.picture and self.board.picture.flipped else 1
            if key in _ARROWS:
                picker.move_cursor(*(direction * step for step in _ARROWS[key]))
            elif key.endswith("tab"):
                picker.cycle(direction if key == "tab" else -direction)
            else:
                picker.clear()
            self.redraw()
            if isinstance(picker.cursor, tuple):
                self.board.reveal(picker.cursor)
            else:
                self.choices.reveal_current()
        else:
            return False
        return True

    def _pick(self, target: Target) -> None:
        self.move_input.reset()
        was_picked = self.picker.picked
        name = self.picker.pick(target)
        missed = name is None and not self.picker.picked and target not in was_picked
        self.message = self._explain_miss() if missed else ""
        self._submit(name, max(len(was_picked) - 1, 0))

    def _explain_miss(self) -> str:
        if self.picker.gravity:
            return "That column is full."
        return f"No move there. Legal: {' '.join(self.picker.paths)}"

    def _submit(self, name: str | None, hops_shown: int = 0) -> None:
        """Plays the named move, or redraws if the input is not a whole move yet."""
        if name is None:
            self.redraw()
            return
        if path := self.picker.paths[name]:
            self._last_pointed[self.session.state.player] = path[-1]
        self.make_move(name, hops_shown)
