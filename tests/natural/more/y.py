"""The game of Y: join all three sides of a triangle with one chain."""

from boardgames import Game


class DisjointSets:
    def __init__(self, count):
        self.parent = list(range(count))
        self.size = [1] * count

    def find(self, x):
        if self.parent[x] != x:
            self.parent[x] = self.find(self.parent[x])
        return self.parent[x]

    def union(self, a, b):
        a, b = self.find(a), self.find(b)
        if a == b:
            return
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += self.size[b]


class Triangle:
    """The board's geometry. Row r has r + 1 cells."""

    def __init__(self, side):
        self.side = side
        self.cells = [(r, c) for r in range(side) for c in range(r + 1)]
        self.index = {cell: i for i, cell in enumerate(self.cells)}

    def __len__(self):
        return len(self.cells)

    def earlier_neighbours(self, i):
        r, c = self.cells[i]
        for cell in [(r, c - 1), (r - 1, c - 1), (r - 1, c)]:
            if cell in self.index:
                yield self.index[cell]

    def sides(self, i):
        r, c = self.cells[i]
        touched = set()
        if c == 0:
            touched.add("left")
        if c == r:
            touched.add("right")
        if r == self.side - 1:
            touched.add("bottom")
        return touched


BOARD = Triangle(9)


class YState:
    __slots__ = ("player", "stones")

    def __init__(self, stones=None, player=0):
        self.stones = tuple(stones) if stones is not None else (0,) * len(BOARD)
        self.player = player

    def __eq__(self, other):
        if not isinstance(other, YState):
            return NotImplemented
        return self.stones == other.stones and self.player == other.player

    def __hash__(self):
        return hash((self.stones, self.player))

    def __repr__(self):
        return f"YState({self.stones!r}, {self.player})"

    def moves(self):
        return [i for i in range(len(BOARD)) if not self.stones[i]]

    def play(self, move):
        stones = list(self.stones)
        stones[move] = -1 if self.player else 1
        return YState(stones, 1 - self.player)

    def outcome(self):
        chains = DisjointSets(len(BOARD))
        for i, stone in enumerate(self.stones):
            for j in BOARD.earlier_neighbours(i):
                if stone and self.stones[j] == stone:
                    chains.union(i, j)

        reached = {}
        for i, stone in enumerate(self.stones):
            if stone:
                sides = reached.setdefault(chains.find(i), set())
                sides |= BOARD.sides(i)
                if len(sides) == 3:
                    return stone
        return None


class Y(Game):
    """Join the three sides."""

    name = "y"

    def start(self):
        return YState()

    def format_move(self, state, move):
        r, c = BOARD.cells[move]
        return chr(ord("a") + c) + str(r + 1)
