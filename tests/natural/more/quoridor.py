"""Quoridor on a small board: race to the far side, and wall your opponent in."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from boardgames import Game

SIZE = 5
WALLS_EACH = 2
MOVE_LIMIT = 40


@dataclass(frozen=True)
class Point:
    x: int
    y: int

    def __add__(self, other: Point) -> Point:
        return Point(self.x + other.x, self.y + other.y)


@dataclass(frozen=True)
class Step:
    to: Point


@dataclass(frozen=True, order=True)
class Wall:
    """Centred on the corner between (x, y) and (x + 1, y + 1)."""

    x: int
    y: int
    flat: bool

    def parts(self, a: Point, b: Point) -> bool:
        if self.flat:
            return a.x == b.x and min(a.y, b.y) == self.y and 0 <= a.x - self.x <= 1
        return a.y == b.y and min(a.x, b.x) == self.x and 0 <= a.y - self.y <= 1


Move = Step | Wall
HEADINGS = (Point(0, 1), Point(1, 0), Point(0, -1), Point(-1, 0))


@dataclass(frozen=True)
class Pawn:
    at: Point
    goal: int
    stock: int = WALLS_EACH


@dataclass(frozen=True, kw_only=True)
class Race:
    pawns: tuple[Pawn, Pawn]
    walls: tuple[Wall, ...] = ()
    turn: int = 0

    @property
    def player(self) -> int:
        return self.turn % 2

    def exits(self, a: Point) -> Iterator[Point]:
        for b in (a + heading for heading in HEADINGS):
            if 0 <= b.x < SIZE and 0 <= b.y < SIZE and not any(w.parts(a, b) for w in self.walls):
                yield b

    def distance(self, pawn: Pawn) -> int | None:
        steps = {pawn.at: 0}
        frontier = deque([pawn.at])
        while frontier:
            here = frontier.popleft()
            if here.y == pawn.goal:
                return steps[here]
            for there in self.exits(here):
                if there not in steps:
                    steps[there] = steps[here] + 1
                    frontier.append(there)
        return None

    def fits(self, wall: Wall) -> bool:
        for other in self.walls:
            match abs(wall.x - other.x), abs(wall.y - other.y), wall.flat, other.flat:
                case (0, 0, _, _) | (1, 0, True, True) | (0, 1, False, False):
                    return False
        trial = replace(self, walls=(*self.walls, wall))
        return all(trial.distance(pawn) is not None for pawn in self.pawns)

    def moves(self) -> list[Move]:
        me, rival = self.pawns[self.player], self.pawns[1 - self.player]
        moves: list[Move] = []
        for to in self.exits(me.at):
            if to != rival.at:
                moves.append(Step(to))
                continue
            beyond = [p for p in self.exits(to) if p != me.at]
            straight = Point(2 * to.x - me.at.x, 2 * to.y - me.at.y)
            moves.extend(map(Step, [straight] if straight in beyond else beyond))
        if me.stock:
            spots = product(range(SIZE - 1), range(SIZE - 1), (True, False))
            moves += filter(self.fits, (Wall(*spot) for spot in spots))
        return moves

    def play(self, move: Move) -> Race:
        pawn, walls = self.pawns[self.player], self.walls
        match move:
            case Step(to):
                pawn = replace(pawn, at=to)
            case Wall():
                pawn = replace(pawn, stock=pawn.stock - 1)
                walls = tuple(sorted([*walls, move]))
        pawns = (pawn, self.pawns[1]) if self.player == 0 else (self.pawns[0], pawn)
        return replace(self, pawns=pawns, walls=walls, turn=self.turn + 1)

    def outcome(self) -> int | None:
        for pawn, score in zip(self.pawns, (1, -1), strict=True):
            if pawn.at.y == pawn.goal:
                return score
        return 0 if self.turn >= MOVE_LIMIT else None


class Quoridor(Game[Race, Move]):
    """Reach the far side first."""

    name = "quoridor"

    def start(self) -> Race:
        last = SIZE - 1
        return Race(pawns=(Pawn(Point(SIZE // 2, 0), last), Pawn(Point(SIZE // 2, last), 0)))

    def format_move(self, state: Race, move: Move) -> str:
        if isinstance(move, Step):
            return f"{chr(97 + move.to.x)}{move.to.y + 1}"
        return f"{chr(97 + move.x)}{move.y + 1}{'h' if move.flat else 'v'}"
