"""Domineering: one player lays dominoes upright, the other flat. Who cannot move loses."""

from dataclasses import dataclass, field

from boardgames import Evaluator, Game, InputError, option


@dataclass(frozen=True, slots=True)
class Grid:
    """Bit `row * size + column` of `taken` is set once that square is covered."""

    size: int
    taken: int = 0
    player: int = field(default=0)

    def anchors(self, player: int) -> int:
        """The top or left squares of the dominoes that `player` could lay."""
        n = self.size
        free = ~self.taken & (2 ** (n * n) - 1)
        if player == 0:
            return free & (free >> n)
        last_column = sum(1 << i for i in range(n - 1, n * n, n))
        return free & (free >> 1) & ~last_column

    def moves(self) -> list[int]:
        """A move is the mask of the two squares that it covers."""
        domino = 0b11 if self.player else 1 | 1 << self.size
        anchors = self.anchors(self.player)
        return [domino << i for i in range(anchors.bit_length()) if anchors >> i & 1]

    def play(self, move: int) -> "Grid":
        assert not self.taken & move, f"{move:#x} overlaps a domino"
        return type(self)(self.size, taken=self.taken | move, player=self.player ^ 1)

    def outcome(self) -> int | None:
        if self.anchors(self.player):
            return None
        return (-1, 1)[self.player]


def popcount(bits: int) -> int:
    count = 0
    while bits > 0:
        bits &= bits - 1
        count += 1
    return count


@dataclass(frozen=True)
class Mobility(Evaluator[Grid]):
    """Compares how many dominoes each side could lay."""

    tempo: float = 0.5

    def evaluate(self, state: Grid, player: int) -> float:
        mine, theirs = map(popcount, (state.anchors(player), state.anchors(1 - player)))
        bonus = self.tempo if state.player == player else -self.tempo
        return round(100 * (mine - theirs + bonus) / max(mine + theirs, 1), 2)


@dataclass(frozen=True)
class Domineering(Game[Grid, int]):
    """Leave your opponent no room for a domino."""

    size: int = option(11, "Squares along a side.")
    name = "domineering"
    player_names = ("Vertical", "Horizontal")

    def __post_init__(self) -> None:
        if not 2 <= self.size <= 16:
            raise InputError("size must be from 2 to 16")

    def start(self) -> Grid:
        return Grid(self.size)

    def evaluator(self) -> Mobility:
        return Mobility()

    def format_move(self, state: Grid, move: int) -> str:
        row, column = divmod((move & -move).bit_length() - 1, self.size)
        return f"{chr(97 + column)}{row + 1}"
