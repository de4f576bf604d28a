"""What IPython makes of games, states, results and trees."""

import dataclasses
import pickle
import subprocess
import sys
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

from boardgames import (
    AlphaBeta,
    BoardView,
    Cell,
    Game,
    Limits,
    Minimax,
    MonteCarlo,
    SearchOptions,
    SearchResult,
    load_game,
    search_tree,
)

PLAIN = SearchOptions(compiled=False, table_mb=1, seed=1)
SVG = "image/svg+xml"


@pytest.fixture
def shown(monkeypatch):
    """IPython's own formatter, without a shell and its history files."""

    class Shell:
        display_formatter = DisplayFormatter()

    monkeypatch.setattr("IPython.get_ipython", Shell)
    return lambda value: Shell.display_formatter.format(value)[0]


def pieces_in(picture):
    return len(ElementTree.fromstring(picture).findall(".//*[@class='bg-piece']"))


def test_a_game_and_the_bundled_states_are_pictures(shown):
    assert pieces_in(shown(load_game("checkers"))[SVG]) == 24
    assert pieces_in(shown(load_game("minicheckers").start())[SVG]) == 12
    for name in ("connect4", "maxconnect4"):
        picture = shown(load_game(name).after("445"))[SVG]
        assert pieces_in(picture) == 3 and "Yellow\xa0to\xa0move" in picture


@pytest.mark.parametrize(
    ("kind", "limits"), [(AlphaBeta, {"depth": 1}), (MonteCarlo, {"nodes": 50})]
)
def test_a_result_shows_its_position_and_moves_in_notation(shown, kind, limits):
    game = load_game("connect4")
    result = kind(game, options=PLAIN).score_moves(game.after("121212"), Limits(**limits))
    page = shown(result)["text/html"]
    rows = [[cell.text for cell in row] for row in ElementTree.fromstring(page).iter("tr")]
    assert pieces_in(page) == 6 and len(rows) == 8
    assert rows[1][0] == "1" and rows[1][1].startswith("win (+18): Red wins with best play")


def test_the_position_is_no_part_of_a_results_data(shown):
    game = load_game("connect4")
    result = Minimax(game, options=PLAIN).search(game.start(), Limits(depth=1))
    bare = SearchResult(**dataclasses.asdict(result))
    assert vars(result) == vars(bare) and pickle.loads(pickle.dumps(result)) == result
    assert b"Connect4" not in pickle.dumps(result)
    assert set(shown(bare)) == {"text/plain"}


def test_a_search_tree_draws_prints_and_saves(shown, tmp_path):
    game = load_game("connect4")
    tree = search_tree(Minimax(game, options=PLAIN), game.start(), Limits(depth=2))
    assert "Nodes visited: 57." in shown(tree)[SVG] and "Nodes visited: 57." in str(tree)
    assert tree.result.depth == 2
    tree.save(str(tmp_path / "tree.svg"))
    assert (tmp_path / "tree.svg").read_text("utf-8") == tree.svg


def heap_class():
    class Heap(NamedTuple):
        stones: int
        game: object = None
        player: int = 0

        def outcome(self):
            return None

    return Heap


class Stones(Game):
    name = "stones"
    owner = 0

    def start(self):
        raise NotImplementedError

    def view(self, state):
        return BoardView(((Cell(self.owner),) * state.stones,))


def test_a_plugins_state_is_drawn_only_if_its_game_is_known(shown):
    Heap = heap_class()

    class Only(Stones, Game[Heap, int]):
        pass

    assert pieces_in(shown(Heap(3))[SVG]) == 3

    class Another(Stones, Game[Heap, int]):
        owner = None

    assert SVG not in shown(Heap(3))
    assert [pieces_in(shown(Heap(3, game()))[SVG]) for game in (Only, Another)] == [3, 0]


def test_a_state_is_not_drawn_with_options_that_may_not_be_its_own(shown):
    Heap = heap_class()

    @dataclasses.dataclass(frozen=True)
    class Optional(Stones, Game[Heap, int]):
        owner: int = 0

    assert SVG not in shown(Heap(3))


def test_nothing_that_draws_is_loaded_until_it_is_used():
    code = "import sys, boardgames; boardgames.load_game('connect4'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "boardgames_connect4" in loaded
    for module in ("render.svg", "render.jupyter", "render.grid_inference", "terminal"):
        assert f"boardgames.{module}" not in loaded


def test_a_state_with_no_board_shows_its_own_text(shown):
    class Heap(heap_class()):
        def __str__(self):
            return "<>\n" + "|" * self.stones

    class Boardless(Game[Heap, int]):
        name = "boardless"

        def start(self):
            return Heap(3)

    assert shown(Heap(2))["text/html"] == "<pre>&lt;&gt;\n||\nPlayer 1 to move</pre>"
