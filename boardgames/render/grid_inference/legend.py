"""What each value of a layer stands for: an empty square, a player's piece, or a short text."""

import enum
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from boardgames.render.grid_inference.layers import Form, Layer
from boardgames.render.grid_inference.values import Record, Token, UnreadableError

MAX_TEXT_LENGTH = 4
_MIN_MOVES_AS_EVIDENCE = 3
_MAX_NUMBERS_AS_PIECES = 4
_MIN_OWNED_SHARE = 0.35
"""Of the values that moves put down. Among counts, a rare one is one player's only by accident."""
_BLANKS = (None, ".", " ", "", "·", "_", ())
_SHORT_NAMES = {"knight": "N"}


class Look(NamedTuple):
    owner: int | None
    text: str
    tells_side: bool = False
    """Whether the text alone tells the two players' pieces apart, as X and O do."""


class Legend:
    def __init__(self, layer: Layer, player_names: Sequence[str]) -> None:
        self._layer, self._names = layer, player_names
        self.counts = Counter(token for reading in layer.readings for token in reading.values())
        self._placers = _placers(layer)
        self._blanks = {token for token in self.counts if _is_usually_blank(token)}
        self.owners = {} if self._holds_counts() else self._find_owners()
        if layer.is_dense and not self._blanks:
            self._blanks = set(self._commonest_unowned())
        self._side_feature, self._sides = _side_feature(self.owners)
        self.owners |= {
            token: owner for token in self.counts if (owner := self._by_analogy(token)) is not None
        }
        self._looks: dict[Token, Look | None] = {}

    def is_blank(self, token: Token) -> bool:
        return token in self._blanks or (token not in self.counts and _is_usually_blank(token))

    def look(self, token: Token) -> Look | None:
        """None for an empty square. Raises an `UnreadableError` if no short text will do."""
        if token not in self._looks:
            self._looks[token] = None if self.is_blank(token) else self._new_look(token)
        return self._looks[token]

    def is_legible(self) -> bool:
        """Whether each value has a short text, and no two look alike."""
        try:
            looks = [look for token in self.counts if (look := self.look(token))]
        except UnreadableError:
            return False
        has_ids = self._layer.form is Form.NUMBERED or any(
            isinstance(token, Record) for token in self.counts
        )
        return has_ids or len(set(looks)) == len(looks)

    def _new_look(self, token: Token) -> Look:
        owner = self.owners[token] if token in self.owners else self._by_analogy(token)
        if self._layer.form in (Form.SET, Form.LIST, Form.SQUARE):
            return Look(owner, "")
        known = [other for other in self.counts if other not in self._blanks]
        text = _written(token, [*known, token])
        if owner is not None:
            if self._is_plain(token, owner):
                return Look(owner, "")
            if not isinstance(token, str):
                return self._kind_of_piece(token, owner, text)
        return Look(owner, _checked(text), owner is not None)

    def _kind_of_piece(self, token: Token, owner: int, text: str) -> Look:
        if isinstance(token, Record) and token.text and len(token.text) <= 2:
            theirs = (other for other, side in self.owners.items() if side != owner)
            is_shared = any(getattr(other, "text", None) == token.text for other in theirs)
            return Look(owner, _checked(token.text), not is_shared)
        if type(token) is int:
            return Look(owner, _checked(str(abs(token)) if self._side_feature == "sign" else text))
        kind = _written(token, [*self.owners, token], without=self._side_feature)
        return Look(owner, kind and _checked(kind))

    def _is_plain(self, token: Token, owner: int) -> bool:
        """Whether to draw no text. A letter such as X is kept, unless it is its owner's initial."""
        own = [other for other, side in self.owners.items() if side == owner]
        if self._layer.form is Form.NUMBERED:
            return True
        if isinstance(token, str) and len(token) <= 2:
            name = self._names[owner].lower()
            return own == [token] and len(name) > 1 and name.startswith(token.lower())
        if type(token) is int and token in own:  # Men and kings, but not the six kinds of chess.
            return len(own) <= 2 and token == min(own, key=lambda other: -self.counts[other])
        return own == [token]

    def _holds_counts(self) -> bool:
        """Whether the values are numbers that go up and down by one, as seeds in pits do."""
        if len(self.counts) <= _MAX_NUMBERS_AS_PIECES or {*map(type, self.counts)} != {int}:
            return False
        pairs = [
            (c.before.get(key), c.after.get(key)) for c in self._layer.changes for key in c.keys
        ]
        steps = [
            abs(old - new)
            for old, new in pairs
            if type(old) is int and type(new) is int and old and new
        ]
        return steps.count(1) > 0.25 * len(pairs)

    def _find_owners(self) -> dict[Token, int]:
        """A value is a player's if only their moves put it down, or else only theirs add to it."""
        adders: dict[Token, list[int]] = defaultdict(list)
        for ply, before, after, keys in self._layer.changes:
            old, new = (
                Counter(each[key] for key in keys if key in each) for each in (before, after)
            )
            for token in new - old:
                adders[token].append(ply.player)
        commonest = self.counts.most_common(1)[0][0] if self._layer.is_dense else None
        owners = {}
        for token, placers in self._placers.items():
            # The empty square is added by one player alone if only they can capture.
            is_pushed = token != commonest and len(adders[token]) >= _MIN_MOVES_AS_EVIDENCE
            players = adders[token] if is_pushed else placers
            if len(players) >= _MIN_MOVES_AS_EVIDENCE and len(set(players)) == 1:
                owners[token] = players[0]
        for token in self._blanks:
            owners.pop(token, None)
        placed = {token: len(placers) for token, placers in self._placers.items()}
        total = sum(placed[token] for token in placed if token in owners or token != commonest)
        total -= sum(placed.get(token, 0) for token in self._blanks if token != commonest)
        return owners if sum(map(placed.__getitem__, owners)) >= _MIN_OWNED_SHARE * total else {}

    def _commonest_unowned(self) -> list[Token]:
        unowned = [token for token, _ in self.counts.most_common() if token not in self.owners]
        if zeros := [token for token in unowned if token in (0, "-")]:
            return [*zeros]
        is_common = unowned and self.counts[unowned[0]] > len(self._layer.readings)
        return unowned[:1] if self.owners and is_common else []

    def _by_analogy(self, token: Token) -> int | None:
        """The owner of a piece that the sample moved too seldom, such as a king or a promotion."""
        owner = self._sides.get(_features(token).get(self._side_feature))
        placers = set(self._placers.get(token, ()))
        if owner is None or token in self._blanks or placers - {owner}:
            return None
        # Beside pieces 1 and -1, a 9 that never moves is an obstacle.
        is_weak = self._side_feature in ("sign", "case") and len(self.owners) < 3
        return None if is_weak and token in self.counts and not placers else owner


def _placers(layer: Layer) -> dict[Token, list[int]]:
    placers: dict[Token, list[int]] = defaultdict(list)
    for ply, _, after, keys in layer.changes:
        for token in dict.fromkeys(after[key] for key in sorted(keys) if key in after):
            placers[token].append(ply.player)
    return dict(placers)


def _is_usually_blank(token: Token) -> bool:
    if isinstance(token, enum.Enum):
        return token.name.lower() in ("empty", "none", "blank", "free")
    if isinstance(token, Record):
        return bool(token.fields) and all(
            _is_usually_blank(part) or part is False for _, part in token.fields
        )
    return token in _BLANKS or (isinstance(token, str) and not token.strip(" ."))


def _features(token: Token) -> dict[Hashable, Hashable]:
    """The aspects of a value, one of which may say whose piece it is."""
    if isinstance(token, enum.Enum):
        words = token.name.split("_")
        features: dict[Hashable, Hashable] = (
            {"first word": words[0], "last word": words[-1]} if len(words) > 1 else {}
        )
        return {**_features(token.value if type(token.value) in (int, str) else None), **features}
    if isinstance(token, Record):
        return dict(token.fields)
    if isinstance(token, tuple):
        return dict(enumerate(token))
    if isinstance(token, str) and token:
        case: dict[Hashable, Hashable] = (
            {"case": token.isupper()} if token.lower() != token.upper() else {}
        )
        chessman: dict[Hashable, Hashable] = {"white": token < "♚"} if "♔" <= token <= "♟" else {}
        return {"letters": token.lower(), "first": token[0], "last": token[-1], **chessman, **case}
    return {"sign": token > 0} if isinstance(token, int | float) and token else {}


def _side_feature(owners: dict[Token, int]) -> tuple[Hashable, dict[Hashable, int]]:
    """The feature that has one value for all of each player's pieces, and whose each value is."""
    described = [(_features(token), owner) for token, owner in owners.items()]
    for name in described[0][0] if described else ():
        pairs = {(features.get(name), owner) for features, owner in described}
        sides = dict(pairs)
        if len(pairs) == 2 and set(sides.values()) == {0, 1} and None not in sides:
            return name, sides
    return None, {}


def _checked(text: str) -> str:
    if not (text.isprintable() and 0 < len(text.strip()) <= MAX_TEXT_LENGTH):
        raise UnreadableError
    return text.strip()


def _written(token: Token, peers: Sequence[Token], without: Hashable = None) -> str:
    """A short text that tells the value from its `peers`, leaving out the feature `without`."""
    if isinstance(token, enum.Enum):
        if isinstance(token.value, str) and 0 < len(token.value.strip()) <= 2:
            return token.value
        part = {"first word": slice(1, None), "last word": slice(-1)}.get(str(without), slice(None))
        names = {name: "".join(name.split("_")[part]) for name in type(token).__members__}
        return _shortened(names[token.name], names.values())
    if isinstance(token, Record) and token.text and len(token.text) <= MAX_TEXT_LENGTH:
        return token.text
    if isinstance(token, tuple):
        return _written_parts(token, peers, without)
    if isinstance(token, str) and len(token) > MAX_TEXT_LENGTH:
        return _shortened(token, (peer for peer in peers if isinstance(peer, str)))
    if isinstance(token, bool):
        return "#" if token else ""
    return "" if token is None else f"{token:g}" if isinstance(token, float) else str(token)


def _written_parts(token: tuple[Token, ...], peers: Sequence[Token], without: Hashable) -> str:
    texts = []
    if isinstance(token, Record):
        classes = {peer.class_name for peer in peers if isinstance(peer, Record)}
        texts.append(_shortened(token.class_name, classes) if len(classes) > 1 else "")
    parts = {name: part for name, part in _features(token).items() if name != without}
    for name, part in parts.items():
        others = [_features(peer).get(name) for peer in peers]
        if isinstance(part, bool):
            texts.append(str(name)[0].upper() if part else "")
        elif len(set(others)) > 1 or without is None:
            is_word = isinstance(part, str) and len(part) > 2
            words = (other for other in others if isinstance(other, str))
            texts.append(_shortened(str(part), words) if is_word else _written(part, others))
    are_numbers = sum(type(part) is int for part in parts.values()) > 1
    return ("," if are_numbers else "").join(filter(None, texts))


def _shortened(word: str, words: Iterable[str]) -> str:
    """The shortest start of the word that no other shares. A knight is N, as in chess."""
    word = word.lower()
    others = {other.lower() for other in words} - {word}
    if word in _SHORT_NAMES and not any(
        other[:1] == _SHORT_NAMES[word].lower() for other in others
    ):
        return _SHORT_NAMES[word]
    others -= _SHORT_NAMES.keys() if not any(other.startswith("n") for other in others) else set()
    for end in range(1, len(word)):
        if not any(other.startswith(word[:end]) for other in others):
            return word[:end].capitalize()
    digits = word.lstrip("abcdefghijklmnopqrstuvwxyz_ ")
    return (word[0] + digits if digits.isdecimal() else word).capitalize()
