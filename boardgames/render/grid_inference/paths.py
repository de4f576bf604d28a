"""The squares that a player points at to make a move.

They are read from the move itself wherever the sample shows how, which costs no call of `play`.
Otherwise the move is played, and they follow from what it changes.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from boardgames.render.grid_inference.coordinates import MIN_AGREEMENT, Coordinates, Style
from boardgames.render.grid_inference.legend import Look
from boardgames.render.grid_inference.sample import Ply
from boardgames.render.view import Square

Contents = dict[Square, tuple[Look, ...]]
"""All that is on each stored square that is not empty."""
Path = tuple[Square, ...]

_MIN_MOVES_AS_EVIDENCE = 3
_MAX_POSITIONS_COMPARED = 12
_MAX_MOVES_COMPARED = 300
_MAX_SQUARES_PLACED = 4


class Effect(NamedTuple):
    """What a move does to the board. Each list is sorted."""

    changed: list[Square]
    left: list[Square]
    """The squares that lose a piece of the mover's."""
    reached: list[Square]
    """The squares that gain one, or whose piece of the mover's becomes another."""
    filled: list[Square]
    """The squares that were empty."""

    @property
    def is_step(self) -> bool:
        return len(self.left) == len(self.reached) == 1


def effect_of(before: Contents, after: Contents, player: int) -> Effect:
    def own(contents: Contents, key: Square) -> list[Look]:
        return [look for look in contents.get(key, ()) if look.owner == player]

    changed = sorted({key for key, _ in before.items() ^ after.items()})
    filled = [key for key in changed if key not in before]
    left = [key for key in changed if len(own(after, key)) < len(own(before, key))]
    reached = [k for k in changed if k not in left and own(after, k) not in ([], own(before, k))]
    emptied = [key for key in changed if key not in after]
    if not left and emptied and len(filled) == 1:  # It may be a piece that has no known owner.
        origins = [key for key in emptied if before[key] == after[filled[0]]]
        if len(origins) == 1:
            left, reached = origins, filled
    return Effect(changed, left, reached, filled)


def path_of_effect(effect: Effect, before: Contents, after: Contents, has_third: bool) -> Path:
    """With `has_third`, a step is followed by a choice of square, as for an arrow or a building."""
    changed, left, reached, filled = effect
    if len(changed) == 1:
        return (changed[0],)
    if effect.is_step:
        third = _built_on(effect, before, after) if has_third else []
        return (*left, *reached, *(third if len(third) == 1 else ()))
    if len(left) == len(reached) == 2:  # In castling the king stands nearer the middle.
        middle = [(min(along) + max(along)) / 2 for along in zip(*before, strict=True)]
        origin = min(left, key=lambda key: abs(key[0] - middle[0]) + abs(key[1] - middle[1]))
        targets = [key for key in reached if after[key] == before[origin]]
        if len(targets) == 1:
            return origin, targets[0]
    if not left and 0 < len(filled) <= _MAX_SQUARES_PLACED:
        return tuple(filled)
    if len(changed) == 2:
        return tuple(sorted(changed, key=lambda key: key not in left))
    if changed and not any(key in after for key in changed):  # A run of squares is cleared.
        return changed[0], changed[-1]
    return ()


def _built_on(effect: Effect, before: Contents, after: Contents) -> list[Square]:
    """The squares that gain something which is nobody's, but for the one that the piece reaches."""

    def terrain(contents: Contents, key: Square) -> list[Look]:
        return [look for look in contents.get(key, ()) if look.owner is None]

    others = (key for key in effect.changed if key not in effect.reached)
    return [key for key in others if terrain(after, key) not in ([], terrain(before, key))]


class PathRules:
    """What the sample shows about which squares a move names."""

    def __init__(
        self,
        coordinates: Coordinates | None,
        plies: Sequence[Ply],
        contents: Sequence[Contents],
        name_of: Callable[[Ply, object], str],
    ) -> None:
        self.coordinates, self._name_of, self._contents = coordinates, name_of, contents
        played = [
            (ply, effect_of(contents[ply.at], contents[ply.at + 1], ply.player)) for ply in plies
        ]
        self.has_third = any(
            set(_built_on(effect, contents[ply.at], contents[ply.at + 1])) - {*effect.left}
            for ply, effect in played
            if effect.is_step
        )
        groups: dict[Hashable, list[tuple[Ply, Effect]]] = defaultdict(list)
        for ply, effect in played if coordinates else ():
            assert coordinates
            groups[coordinates.signature(ply.move, ply.name)].append((ply, effect))
        self._places = {
            signature: self._find_places(coordinates, signature, group)
            for signature, group in groups.items()
            if coordinates and len(group) >= _MIN_MOVES_AS_EVIDENCE
        }

    @property
    def needs_names(self) -> bool:
        return self.coordinates is not None and self.coordinates.style is Style.LETTERS

    def named_path(self, move: object, name: str) -> Path:
        """The squares that the move names. It is empty if the move has to be played to tell."""
        if self.coordinates is None:
            return ()
        places = self._places.get(self.coordinates.signature(move, name), ())
        squares = self.coordinates.squares(move, name) if places else []
        path = [square for place in places if (square := squares[place])]
        return tuple(path) if len(path) == len(places) else ()

    def _find_places(
        self, coordinates: Coordinates, signature: Hashable, group: list[tuple[Ply, Effect]]
    ) -> list[int]:
        """Which of the possible squares in moves of one signature are to be pointed at."""
        named = [(coordinates.squares(ply.move, ply.name), effect) for ply, effect in group]

        def share(place: int, part: Callable[[Effect], list[Square]]) -> float:
            return sum(squares[place] in part(effect) for squares, effect in named) / len(named)

        shares = [share(place, lambda effect: effect.changed) for place in range(len(named[0][0]))]
        places: list[int] = []
        for place in sorted(range(len(shares)), key=lambda place: -shares[place]):
            overlaps = coordinates.style is Style.PAIR and {place - 1, place + 1} & {*places}
            if shares[place] >= MIN_AGREEMENT and not overlaps:
                places.append(place)
        places.sort()
        needed = places[:1]
        if sum(effect.is_step for _, effect in group) > 0.5 * len(group):
            origins = [at for at in places if share(at, lambda e: e.left) >= MIN_AGREEMENT]
            targets = [at for at in places if share(at, lambda e: e.reached) >= MIN_AGREEMENT]
            needed = origins[:1] + targets[:1]
            if not targets or not (origins or self._has_one_piece(group)):
                return []
        elif places:  # A piece may be copied and stay, so that its square does not change.
            apart = 2 if coordinates.style is Style.PAIR else 1
            others = (at for at in range(len(shares)) if abs(at - places[-1]) >= apart)
            sources = [at for at in others if self._holds_own_piece(group, named, at)]
            needed = [sources[0], places[-1]] if sources else needed
        for place in places:
            if place not in needed and self._matters(coordinates, signature, group, needed, place):
                needed.append(place)
        return needed

    def _holds_own_piece(
        self,
        group: list[tuple[Ply, Effect]],
        named: list[tuple[list[Square | None], Effect]],
        place: int,
    ) -> bool:
        return all(
            (key := squares[place]) is not None
            and any(look.owner == ply.player for look in self._contents[ply.at].get(key, ()))
            for (ply, _), (squares, _) in zip(group, named, strict=True)
        )

    def _has_one_piece(self, group: list[tuple[Ply, Effect]]) -> bool:
        """Whether the mover has a single piece, so that its target says it all."""
        return all(
            sum(look.owner == ply.player for at in self._contents[ply.at].values() for look in at)
            == 1
            for ply, _ in group
        )

    def _matters(
        self,
        coordinates: Coordinates,
        signature: Hashable,
        group: list[tuple[Ply, Effect]],
        needed: list[int],
        place: int,
    ) -> bool:
        """Whether the square is a choice, unlike a captured piece that the move merely records."""
        for ply, _ in group[:: max(len(group) // _MAX_POSITIONS_COMPARED, 1)]:
            seen: dict[Hashable, Square | None] = {}
            for move in ply.legal[:_MAX_MOVES_COMPARED]:
                name = self._name_of(ply, move) if self.needs_names else ""
                if coordinates.signature(move, name) == signature:
                    squares = coordinates.squares(move, name)
                    start = tuple(squares[at] for at in needed)
                    if seen.setdefault(start, squares[place]) != squares[place]:
                        return True
        return False
