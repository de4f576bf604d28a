"""A short Royal Game of Ur, with its rosettes and its first player drawn at random."""

import random
from dataclasses import dataclass, field

from boardgames import CHANCE, Game

GOAL = 7
SHARED = range(2, 6)
ODDS = {0: 1 / 8, 1: 3 / 8, 2: 3 / 8, 3: 1 / 8}


@dataclass
class Racer:
    name: str
    pieces: list = field(default_factory=lambda: [0, 0])

    def finished(self):
        return all(p == GOAL for p in self.pieces)


@dataclass
class Race:
    rosettes: list
    racers: list
    turn: int = 0
    roll: int | None = None

    @property
    def player(self):
        return CHANCE if self.roll is None else self.turn

    def moves(self):
        if self.roll is None:
            return list(ODDS)
        me, you = self.racers[self.turn], self.racers[1 - self.turn]
        options = []
        for start in sorted(set(me.pieces)):
            end = start + self.roll
            if self.roll == 0 or end > GOAL or (end != GOAL and end in me.pieces):
                continue
            if end in SHARED and end in self.rosettes and end in you.pieces:
                continue
            options.append({"from": start, "to": end})
        return options if options else [{}]

    def weights(self):
        return list(ODDS.values())

    def play(self, move):
        if self.roll is None:
            self.roll = move
            return
        self.roll = None
        if move:
            me, you = self.racers[self.turn], self.racers[1 - self.turn]
            me.pieces.remove(move["from"])
            me.pieces.append(move["to"])
            me.pieces.sort()
            if move["to"] in SHARED:
                you.pieces = sorted(0 if p == move["to"] else p for p in you.pieces)
            if move["to"] in self.rosettes:
                return
        self.turn ^= 1

    def outcome(self):
        for i, racer in enumerate(self.racers):
            if racer.finished():
                return [1, -1][i]
        return None


class Ur(Game):
    name = "ur"

    def start(self):
        return Race(
            random.sample(range(1, GOAL), 2), [Racer("Light"), Racer("Dark")], random.randint(0, 1)
        )
