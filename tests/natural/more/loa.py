"""Lines of Action, on 64-bit bitboards."""

from typing import NamedTuple

from boardgames import Evaluator, Game

FULL = 0xFFFF_FFFF_FFFF_FFFF
NOT_A = 0xFEFE_FEFE_FEFE_FEFE
NOT_H = 0x7F7F_7F7F_7F7F_7F7F
CENTRE = 0x0000_3C3C_3C3C_0000
MAX_PLIES = 120

# (shift, squares that the shift may land on); opposite directions differ in the lowest index bit
DIRS = (
    (1, NOT_A),
    (-1, NOT_H),
    (8, FULL),
    (-8, FULL),
    (9, NOT_A),
    (-9, NOT_H),
    (7, NOT_H),
    (-7, NOT_A),
)


def shift(bb, d):
    n, mask = DIRS[d]
    return (bb << n if n > 0 else bb >> -n) & mask


def ray(bb, d):
    out = 0
    while bb := shift(bb, d):
        out |= bb
    return out


RAYS = [[ray(1 << sq, d) for d in range(8)] for sq in range(64)]


def squares(bb):
    while bb:
        low = bb & -bb
        yield low.bit_length() - 1
        bb ^= low


def connected(bb):
    group, before = bb & -bb, 0
    while group != before:
        before = group
        for d in range(8):
            group |= shift(before, d) & bb
    return group == bb


class Pos(NamedTuple):
    us: int
    them: int
    ply: int

    @property
    def player(self):
        return self.ply & 1

    def moves(self):
        us, them, _ = self
        out = []
        for sq in squares(us):
            for d in range(8):
                others = ((RAYS[sq][d] | RAYS[sq][d ^ 1]) & (us | them)).bit_count()
                to = shift(1 << sq, d)
                for _ in range(others):
                    if to & them:
                        break
                    to = shift(to, d)
                else:
                    if to & ~us:
                        out.append(sq << 6 | to.bit_length() - 1)
        return out or [0]

    def play(self, m):
        if not m:
            return Pos(self.them, self.us, self.ply + 1)
        src, dst = 1 << (m >> 6), 1 << (m & 63)
        return Pos(self.them & ~dst, self.us ^ src | dst, self.ply + 1)

    def outcome(self):
        sign = -1 if self.ply & 1 else 1
        if connected(self.them):  # whoever moved wins if both sides connect
            return -sign
        if connected(self.us):
            return sign
        return 0 if self.ply >= MAX_PLIES else None


class Centre(Evaluator):
    """The share of a side's pieces that stand in the centre."""

    def evaluate(self, state, player):
        us, them = (bin(bb & CENTRE).count("1") / bin(bb).count("1") for bb in state[:2])
        return us - them if player == state.player else them - us


class LinesOfAction(Game):
    """Bring all your pieces together."""

    name = "loa"
    player_names = ("Black", "White")

    def start(self):
        return Pos(0x7E00_0000_0000_007E, 0x0081_8181_8181_8100, 0)

    def evaluator(self):
        return Centre()

    def format_move(self, state, m):
        if not m:
            return "pass"
        return "".join("abcdefgh"[sq & 7] + str(sq // 8 + 1) for sq in divmod(m, 64))
