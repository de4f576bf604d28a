import pickle
import re
import shlex
from pathlib import Path

import pytest

import foreign_games as foreign
from boardgames import CHANCE, InputError, RulesError, SearchOptions, Solver, adapt
from boardgames.solver.rules_fingerprint import RulesFingerprint
from boardgames.testing import CONTRACTS, check_game
from paths import DOCS

INTERPRETED = [contract for contract in CONTRACTS if contract != "compiled"]
PLAIN = ("--no-compile", "--table-mb", 1)
ENDINGS = {"0 3 1 4 2": 1, "0 3 1 4 8 5": -1, "0 1 2 4 3 5 7 6 8": 0, "0 1": None}
NOUGHTS = [
    foreign.EasyNoughts,
    lambda players: foreign.EasyNoughts(players, first=2),
    foreign.AimaNoughts,
    foreign.NotebookNoughts,
    foreign.ZeroNoughts,
    foreign.ZeroNamesTheWinner,
    foreign.ZeroWithoutCanonicalForm,
]


@pytest.mark.parametrize("make", NOUGHTS)
def test_each_style_gives_the_first_players_result(make):
    game = adapt(make, name="noughts")()
    assert {moves: game.after(moves).outcome() for moves in ENDINGS} == ENDINGS
    state = game.after("4 0")
    assert game.format_position(game.read_position(text := game.format_position(state))) == text
    assert pickle.loads(pickle.dumps(game)) == game


@pytest.mark.parametrize("make", [foreign.EasyNoughts, foreign.AimaNoughts, foreign.ZeroNoughts])
def test_each_style_compiles_and_keeps_the_contracts(make):
    game = adapt(make, name="noughts")()
    check_game(game, *INTERPRETED, games=1)
    solver = Solver(game, SearchOptions(table_mb=1))
    solutions = [solver.solve(game.after(moves)) for moves in ("", "4 1", "4 1 0")]
    assert [(one.score, one.compiled) for one in solutions] == [(0, True), (1, True), (-1, True)]
    assert RulesFingerprint(game).why_unreliable is None


def test_a_stochastic_game_rolls_before_each_move():
    game = adapt(foreign.AimaDice, name="dice")()
    assert (game.start().player, game.after("6").player) == (CHANCE, 0)
    solver = Solver(game, SearchOptions(compiled=False, table_mb=1))
    assert solver.solve(game.start()).mean == pytest.approx(3 - 2.25)


def variant(base, **methods):
    return type("Variant", (base,), methods)


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"to_move": lambda self, state: len(state.moves) % 3}, "more than two players"),
        ({"utility": lambda self, state, player: state.utility}, "not zero-sum"),
        ({"result": lambda self, state, move: state.moves.remove(move) or state}, "changes its"),
    ],
)
def test_a_game_of_another_kind_is_refused_with_the_cause(methods, cause):
    with pytest.raises((InputError, RulesError), match=cause):
        adapt(variant(foreign.AimaNoughts, **methods), name="other")


def test_fractions_count_in_thousandths():
    def utility(self, state, player):
        return foreign.AimaNoughts.utility(self, state, player) / 4

    game = adapt(variant(foreign.AimaNoughts, utility=utility), name="quarter")()
    assert game.after("0 3 1 4 2").outcome() == 250


def test_two_games_differ_in_their_fingerprints_by_rules_that_no_sample_reaches():
    def label(rare):
        def is_over(self):
            return foreign.EasyNoughts.is_over(self) or sum(self.board) == rare

        game = adapt(variant(foreign.EasyNoughts, is_over=is_over), name="same")()
        return RulesFingerprint(game).label

    assert label(98) == label(98) != label(99)


@pytest.mark.usefixtures("fresh_catalog", "in_empty_folder")
class TestPlugins:
    def test_the_page_runs(self, bg, write):
        pytest.importorskip("easyAI")
        text = (DOCS / "adapters.md").read_text("utf-8")
        for name, source in re.findall(r"as `(\w+\.py)`.*?```python\n(.*?)```", text, re.DOTALL):
            write(name, source)
        quick = {
            "check": ["--games", 1, "--no-compile"],
            "solve": PLAIN,
            "analyze": [*PLAIN, "--depth", 2],
        }
        for line in re.findall(r"^boardgames (.*)", text, re.MULTILINE):
            words = shlex.split(line)
            ran = bg(*words, *quick.get(words[2], PLAIN), stdin="quit\n")
            assert ran.status == 0 and "skipped" not in ran.err, ran
        solved = [
            bg("--plugin", "variants.py", "solve", name, *PLAIN, "--json").json["score"]
            for name in ("bones9", "bones50")
        ]
        assert solved == [-1, 1]

    def test_a_files_own_classes_are_offered_in_workers_too(self, bg, write):
        write("mine.py", Path(foreign.__file__).read_text("utf-8"))
        flags = ("--plugin", "mine.py", "solve", "easynoughts", *PLAIN)
        ran = bg(*flags, "--batch", "-", "--jobs", 1, stdin="0 3 1 4\n")
        assert (ran.out, ran.err) == ("0 3 1 4 1\n", "")

    @pytest.mark.parametrize(
        ("source", "advice"),
        [
            ("def __init__(self, n): ...", 'adapt(lambda: Mine(n=...), name="mine")'),
            ("input()", 'under if __name__ == "__main__"'),
        ],
    )
    def test_one_line_says_what_to_write(self, bg, write, source, advice):
        write("mine.py", f"import foreign_games\nclass Mine(foreign_games.ZeroNoughts):\n {source}")
        (line,) = bg("--plugin", "mine.py", "games").err.strip().splitlines()
        assert advice in line
