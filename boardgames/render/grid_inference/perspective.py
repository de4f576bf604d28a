"""Gives each player's pieces one value, in a state that is stored as its mover sees it."""

from dataclasses import replace

from boardgames.inspection.protocols import StateLike
from boardgames.render.grid_inference.layers import Form, Layer, Reading, changed_keys
from boardgames.render.grid_inference.values import Token


def in_fixed_colours(layers: list[Layer]) -> list[Layer]:
    """Undoes "mine" and "theirs", which change places at every turn, in layers and in values."""
    fixed = []
    for layer in layers:
        twins = (other for other in layers if other.form is layer.form and other is not layer)
        twin = next((other for other in twins if _changes_places(layer, other)), None)
        fixed.append(_by_mover(layer, twin) if twin else _with_fixed_values(layer))
    return fixed


def _turns(layer: Layer) -> list[int]:
    states = layer.sample.states
    return [ply.at for ply in layer.sample.plies if states[ply.at + 1].player != ply.player]


def _changes_places(one: Layer, other: Layer) -> bool:
    if one.addresses == other.addresses or len(one.keys & other.keys) < 2:
        return False

    def differences(old: Layer, new: Layer) -> int:
        return sum(len(changed_keys(old.readings[at], new.readings[at + 1])) for at in _turns(one))

    staying = differences(one, one) + differences(other, other)
    return 2 * max(differences(one, other), differences(other, one)) < staying and (
        differences(one, other) + differences(other, one) < 0.6 * staying
    )


def _by_mover(layer: Layer, twin: Layer) -> Layer:
    def read(state: StateLike) -> Reading:
        return (twin if state.player == 1 else layer).read(state)

    states = enumerate(layer.sample.states)
    readings = [(twin if state.player == 1 else layer).readings[at] for at, state in states]
    return replace(layer, addresses=layer.addresses + twin.addresses, read=read, readings=readings)


def _with_fixed_values(layer: Layer) -> Layer:
    if layer.form is not Form.CELLS:
        return layer
    successors: dict[Token, list[Token]] = {}
    for at in _turns(layer)[:60]:
        before, after = layer.readings[at : at + 2]
        for key in before.keys() & after.keys():
            successors.setdefault(before[key], []).append(after[key])
    usual = {old: max(dict.fromkeys(new), key=new.count) for old, new in successors.items()}
    swaps = {old: new for old, new in usual.items() if old != new and usual.get(new, new) == old}
    if not swaps:
        return layer

    def unswapped(reading: Reading, player: int) -> Reading:
        if player != 1:
            return reading
        return {key: _opposite(token, swaps) for key, token in reading.items()}

    return layer.mapped(unswapped)


def _opposite(token: Token, swaps: dict[Token, Token]) -> Token:
    if token in swaps:
        return swaps[token]
    if type(token) is int and all(type(old) is int and swaps[old] == -old for old in swaps):
        return -token
    if type(token) is str and all(swaps[old] == str(old).swapcase() for old in swaps):
        return token.swapcase()
    return token
