"""A byte that is not UTF-8 never gives another position."""

import pytest

from boardgames import InputError, load_game
from small_games import TicTacToe

CONNECT4, CHECKERS = load_game("connect4"), load_game("checkers")
PDN = '[Black "José Müller"]\n[White "Zoë"]\n1. 11-15 {très bien} 23-19 ½-½\n'


@pytest.fixture
def read(tmp_path):
    def position(game, data, number=None):
        (tmp_path / "file").write_bytes(data)
        return game.read_board(tmp_path / "file", number)

    return position


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_pdn_with_accents_opens(read, encoding):
    assert read(CHECKERS, (PDN * 2).encode(encoding), 2)[1] == CHECKERS.after("11-15 23-19")


def test_a_stray_byte_in_a_title_leaves_the_discs_alone(read):
    board = "⚪⚪⚪⚪\n" * 3 + "🔴🟡⚪⚪\n1\n"
    game, state = read(CONNECT4, b"Partie gagn\xe9e\n" + board.encode())
    assert state == game.after("1 2")


@pytest.mark.parametrize(
    ("game", "text", "word"),
    [
        (CONNECT4, "connect=3\n....\n....\n....\nXO..\nO to move", "connect=3"),
        (CONNECT4, "....\n....\n....\nXO..\nO to move", "O to move"),
        (CONNECT4, "0000\n0000\n0000\n1200\n2\n", "\n2"),
        (CHECKERS, '[Event "a"]\n[FEN "W:W22:B9"]\n*', "FEN"),
        (CHECKERS, '[GameType "21"]\n[Variant "single jumps"]\n11-15 *', "single"),
    ],
)
def test_no_spoiled_character_changes_what_is_read(read, game, text, word):
    data, start = text.encode(), text.index(word)
    right = read(game, data)
    for at in range(start, start + len(word)):
        for rest in (data[at:], data[at + 1 :]):
            try:
                assert read(game, data[:at] + b"\xe9" + rest) == right
            except InputError as error:
                assert "line " in str(error)


def test_a_plugins_lenient_reader_is_covered_too(read):
    class Lenient(TicTacToe):
        def parse_position(self, text):
            return self.after(" ".join(str(at) for at, cell in enumerate(text) if cell == "X"))

    assert read(Lenient(), b"..X......")[1] == Lenient().after("2")
    with pytest.raises(InputError, match="not UTF-8"):
        read(Lenient(), b"..\xe9......")
