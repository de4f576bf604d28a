"""Gardner's 5×5 chess: no castling and no double pawn step."""

from collections.abc import Iterator
from enum import Enum, IntEnum, auto
from typing import NamedTuple, Self

from boardgames import Evaluator, Game


class Side(IntEnum):
    WHITE = 0
    BLACK = 1

    @property
    def opponent(self) -> "Side":
        return Side(1 - self)


class Kind(Enum):
    PAWN = auto()
    KNIGHT = auto()
    BISHOP = auto()
    ROOK = auto()
    QUEEN = auto()
    KING = auto()

    def slides(self) -> bool:
        return self in {Kind.BISHOP, Kind.ROOK, Kind.QUEEN}


STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
VECTORS = {
    Kind.KNIGHT: [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)],
    Kind.BISHOP: DIAGONAL,
    Kind.ROOK: STRAIGHT,
    Kind.QUEEN: STRAIGHT + DIAGONAL,
    Kind.KING: STRAIGHT + DIAGONAL,
}
WORTH = {Kind.PAWN: 1, Kind.KNIGHT: 3.0, Kind.BISHOP: 3.25, Kind.ROOK: 5, Kind.QUEEN: 9.5}
LAST_PLY = 80


class Piece(NamedTuple):
    side: Side
    kind: Kind


class Move(NamedTuple):
    source: int
    target: int
    promotion: Kind | None = None


class Board(NamedTuple):
    squares: tuple[Piece | None, ...]
    side: Side = Side.WHITE
    ply: int = 0

    @property
    def player(self) -> int:
        return self.side.value

    def reach(self, source: int, piece: Piece) -> Iterator[int]:
        rank, file = divmod(source, 5)
        ahead = 1 if piece.side is Side.WHITE else -1
        for dr, df in VECTORS.get(piece.kind) or [(ahead, -1), (ahead, 0), (ahead, 1)]:
            r, f = rank + dr, file + df
            while r in range(5) and f in range(5):
                victim = self.squares[r * 5 + f]
                if piece.kind is Kind.PAWN and (victim is None) != (df == 0):
                    break
                if victim is None or victim.side != piece.side:
                    yield r * 5 + f
                if victim or not piece.kind.slides():
                    break
                r, f = r + dr, f + df

    def pseudo_moves(self, side: Side) -> Iterator[Move]:
        for source, piece in enumerate(self.squares):
            if piece and piece.side == side:
                for target in self.reach(source, piece):
                    if piece.kind is Kind.PAWN and target // 5 in (0, 4):
                        promotions = (k for k in Kind if k not in (Kind.PAWN, Kind.KING))
                        yield from (Move(source, target, kind) for kind in promotions)
                    else:
                        yield Move(source, target)

    def in_check(self, side: Side) -> bool:
        king = self.squares.index(Piece(side, Kind.KING))
        return any(move.target == king for move in self.pseudo_moves(side.opponent))

    def moves(self) -> Iterator[Move]:
        return (m for m in self.pseudo_moves(self.side) if not self.play(m).in_check(self.side))

    def play(self, move: Move) -> Self:
        squares = [*self.squares]
        squares[move.target], squares[move.source] = squares[move.source], None
        if move.promotion is not None:
            squares[move.target] = Piece(self.side, move.promotion)
        return self._replace(squares=tuple(squares), side=self.side.opponent, ply=self.ply + 1)

    def outcome(self) -> int | None:
        if next(self.moves(), None) is not None:
            return 0 if self.ply >= LAST_PLY else None
        if not self.in_check(self.side):
            return 0
        return {Side.WHITE: -1, Side.BLACK: 1}[self.side]


class Material(Evaluator[Board]):
    """The usual piece values."""

    def evaluate(self, state: Board, player: int) -> float:
        pieces = filter(None, state.squares)
        return sum(WORTH.get(kind, 0) * (1 if side == player else -1) for side, kind in pieces)


class Minichess(Game[Board, Move]):
    """Checkmate on a 5×5 board."""

    name = "minichess"
    player_names = ("White", "Black")

    def start(self) -> Board:
        back = [Kind.ROOK, Kind.KNIGHT, Kind.BISHOP, Kind.QUEEN, Kind.KING]
        white = [Piece(Side.WHITE, kind) for kind in back + [Kind.PAWN] * 5]
        black = [Piece(Side.BLACK, kind) for kind in [Kind.PAWN] * 5 + back]
        return Board(tuple(white + [None] * 5 + black))

    def evaluator(self) -> Material:
        return Material()

    def format_move(self, state: Board, move: Move) -> str:
        text = "".join(f"{'abcde'[square % 5]}{square // 5 + 1}" for square in move[:2])
        return f"{text}={move.promotion.name.lower()}" if move.promotion else text
