"""Oware, by the Abapa rules."""

from collections import namedtuple

from boardgames import Evaluator, Game

RULES = {"houses": 6, "seeds": 4, "captures": (2, 3), "max_turns": 150}
H = RULES["houses"]
TOTAL = 2 * H * RULES["seeds"]


def side(player):
    return slice(player * H, player * H + H)


def sow(pits, house):
    """Sows in place, and returns the last house."""
    hand = pits[house]
    pits[house] = 0
    pos = house
    while hand:
        pos = (pos + 1) % len(pits)
        if pos == house:
            continue
        pits[pos] += 1
        hand -= 1
    return pos


class OwareState(namedtuple("OwareState", "pits stores player turns")):
    __slots__ = ()

    def moves(self):
        houses = [h for h in range(2 * H) if h // H == self.player and self.pits[h]]
        if any(self.pits[side(1 - self.player)]):
            return houses
        # A starved opponent must be fed.
        return [h for h in houses if self.pits[h] >= H - h % H]

    def play(self, house):
        pits = list(self.pits)
        stores = list(self.stores)
        other = 1 - self.player
        pos = sow(pits, house)

        after = pits.copy()
        won = 0
        while pos // H == other and after[pos] in RULES["captures"]:
            won += after[pos]
            after[pos] = 0
            pos -= 1

        # A grand slam captures nothing.
        if sum(after[side(other)]) > 0:
            pits[:] = after
            stores[self.player] += won
        return OwareState(tuple(pits), tuple(stores), other, self.turns + 1)

    def outcome(self):
        south, north = self.stores
        if max(self.stores) > TOTAL / 2:
            return south - north
        if self.turns >= RULES["max_turns"] or not self.moves():
            return south + sum(self.pits[:H]) - north - sum(self.pits[-H:])
        return None


class Harvest(Evaluator):
    """Captured seeds, then seeds at home, less houses open to capture."""

    def __init__(self):
        self.weights = {"store": 1.0, "home": 0.125, "weak": -0.25}

    @staticmethod
    def features(state, player):
        home = state.pits[side(player)]
        return {
            "store": state.stores[player],
            "home": sum(home),
            "weak": sum(0 < seeds < 3 for seeds in home),
        }

    def evaluate(self, state, player):
        mine, theirs = self.features(state, player), self.features(state, 1 - player)
        total = 0
        for name, weight in self.weights.items():
            total += weight * (mine[name] - theirs[name])
        return total


class Oware(Game):
    """Sow seeds, and capture most of them."""

    name = "oware"
    player_names = ("South", "North")

    def start(self):
        return OwareState(pits=(RULES["seeds"],) * (2 * H), stores=(0, 0), player=0, turns=0)

    def evaluator(self):
        return Harvest()

    def format_move(self, state, house):
        return "ABCDEFabcdef"[house]

    def tally(self, state):
        return state.stores
