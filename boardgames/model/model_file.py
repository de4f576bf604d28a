"""A model on disk: a numpy `.npz` archive of arrays and one JSON header, with no pickle."""

import hashlib
import io
import json
import os
import pickle
import zipfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_args

import msgspec

from boardgames.compiler import network
from boardgames.compiler.code_cache import disk_cache
from boardgames.compiler.hashes.constant_names import register_game
from boardgames.core.evaluator import PREDICTOR_SEARCHES
from boardgames.core.game import AnyGame, describe_game
from boardgames.core.options import option_values
from boardgames.core.state import MAX_SCORE
from boardgames.errors import InputError, prefix_errors, quoted
from boardgames.files.reading import read_bytes
from boardgames.files.records import FileFormat, parse_json
from boardgames.files.writing import write_atomically
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import successor
from boardgames.model import evaluator, feature_table
from boardgames.model.evaluator import FeatureSpec, Model, Network
from boardgames.model.feature_table import MAX_FEATURES
from boardgames.model.readers import Reader, features
from boardgames.notation.migrations import version_2_names
from boardgames.runtime.context import checked_moves

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT = FileFormat("boardgames-model", 1, "a model")
MAX_MODEL_BYTES = 16 << 20
_READERS = {reader.__name__: reader for reader in get_args(Reader)}
_LAYOUT_MODULES = (evaluator, feature_table, network)
_PROBED_PLIES = 6
_ZIP_MAGIC = b"PK\x03\x04"
_NOT_A_MODEL = "not a model; the learn command makes one"


class _Header(msgspec.Struct):
    game: str
    options: dict[str, Any]
    reader: dict[str, Any]
    probe: int
    win_value: Annotated[int, msgspec.Meta(gt=0, le=MAX_SCORE)] = msgspec.field(name="certain")
    notes: Mapping[str, Any]


class SavedModel(NamedTuple):
    spec: FeatureSpec
    network: Network
    notes: Mapping[str, Any]
    """JSON values that say how the model was trained."""


def load_model(path: str | os.PathLike[str], game: AnyGame) -> Model:
    """Loads a learned evaluator. Raises an `InputError` unless it was learned for this game."""
    # The quantised weights are cached, since importing numpy to read them is a quarter of a start.
    data = read_bytes(path := Path(path), MAX_MODEL_BYTES)
    layout = b"".join(Path(str(module.__file__)).read_bytes() for module in _LAYOUT_MODULES)
    key = hashlib.sha256(layout + data).hexdigest()
    if (entry := disk_cache.load(key)) is None:
        header, saved = _parse_model(data, path, game)
        model = Model(saved.spec)
        model.set_network(0, saved.network)
        disk_cache.store(key, pickle.dumps((header, saved.spec.codes, model.memory.bytes.raw)))
    else:
        header, codes, weights = pickle.loads(entry)
        with prefix_errors(path):
            model = Model(_checked_spec(header, codes, game))
        model.memory.bytes.raw = weights
    if (search := header.notes.get("algorithm")) in PREDICTOR_SEARCHES:
        model.best_search = search
    return model


def is_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "header.npy" in archive.namelist()
    except (OSError, ValueError, zipfile.BadZipFile):
        return path.suffix.lower() == ".npz"


def write_model(path: Path, game: AnyGame, saved: SavedModel) -> None:
    import numpy

    reader, codes, win_value = saved.spec
    encoded, probe = _reader_to_json(reader), _probe(game, reader)
    header = _Header(game.name, option_values(game), encoded, probe, win_value, saved.notes)
    text = json.dumps(FORMAT.header() | msgspec.to_builtins(header))
    arrays: dict[str, Any] = saved.network._asdict() | {
        "header": numpy.frombuffer(text.encode(), numpy.uint8),
        "codes": numpy.array(codes, numpy.int64),
    }
    numpy.savez(archive := io.BytesIO(), **arrays)
    write_atomically(path, archive.getvalue())


def read_model(path: Path, game: AnyGame) -> SavedModel:
    return _parse_model(read_bytes(path, MAX_MODEL_BYTES), path, game)[1]


def _parse_model(data: bytes, path: Path, game: AnyGame) -> tuple[_Header, SavedModel]:
    with prefix_errors(path):
        if not data.startswith(_ZIP_MAGIC):
            raise InputError(_NOT_A_MODEL)
        try:
            arrays = _unpack(data)
            header = FORMAT.read(parse_json(arrays["header"].tobytes()), _Header)
            spec = _checked_spec(header, tuple(arrays["codes"].astype("int64").tolist()), game)
            return header, SavedModel(spec, _checked_network(arrays, len(spec.codes)), header.notes)
        except InputError:
            raise
        except Exception as error:  # zipfile and numpy raise errors of many classes
            raise InputError(f"the model is damaged ({error!s:.100})") from None


def _unpack(data: bytes) -> "dict[str, NDArray[Any]]":
    import numpy

    with numpy.load(io.BytesIO(data), allow_pickle=False) as archive:
        if "header" not in archive:
            raise InputError(_NOT_A_MODEL)
        if sum(member.file_size for member in archive.zip.infolist()) > MAX_MODEL_BYTES:
            raise InputError(f"it unpacks to over {MAX_MODEL_BYTES >> 20} MB")
        if (member := archive.zip.testzip()) is not None:
            raise ValueError(f"{member} has a wrong checksum")
        return dict(archive)


def _checked_network(arrays: "dict[str, NDArray[Any]]", feature_count: int) -> Network:
    layers = Network(*(arrays[name].astype("float32") for name in Network._fields))
    first, second = network.FIRST_WIDTH, network.SECOND_WIDTH
    shapes = (feature_count, first), (2, first, second), (2, second), (2, second), (2, 1)
    for weights, shape in zip(layers, shapes, strict=True):
        if weights.shape != shape or not (abs(weights) < 1e4).all():
            raise ValueError("its weights are out of shape or range")
    return layers


def _checked_spec(header: _Header, codes: tuple[int, ...], game: AnyGame) -> FeatureSpec:
    if header.game != game.name:
        raise InputError(f"it is a model of {quoted(header.game)}, not of {game.name}")
    if header.options != option_values(game):
        options = ", ".join(f"{name}={value}" for name, value in header.options.items())
        raise InputError(
            f"it was learned with {options or 'no options':.200}, not for {describe_game(game)}"
        )
    reader = _reader_from_json(header.reader)
    if not 0 < len(codes) <= MAX_FEATURES or list(codes) != sorted(set(codes)):
        raise ValueError("its features are out of order")
    try:
        fits = _probe(game, reader) == header.probe
    except (TypeError, LookupError):
        fits = False
    if not fits:
        raise InputError(f"the states of {game.name} have changed since it was learned")
    return FeatureSpec(reader, codes, header.win_value)


def _probe(game: AnyGame, reader: Reader) -> int:
    """Sums the features of a game's first positions, to detect a change in the state's fields."""
    register_game(game)
    state, total = start_position(game), 0
    for _ in range(_PROBED_PLIES):
        total += sum(features(reader, state))
        if state.outcome() is not None:
            break
        with version_2_names():
            move = min(checked_moves(state), key=partial(game.format_move, state))
        state = successor(state, move)
    return total % 2**48


def _reader_to_json(reader: Any) -> Any:
    """A reader becomes an object that maps the name of its class to the list of its fields."""
    if type(reader) in _READERS.values():
        return {type(reader).__name__: list(map(_reader_to_json, reader))}
    return list(map(_reader_to_json, reader)) if isinstance(reader, tuple) else reader


def _reader_from_json(data: Any) -> Any:
    if isinstance(data, dict):
        ((class_name, fields),) = data.items()
        return _READERS[class_name](*map(_reader_from_json, fields))
    if isinstance(data, str) and data.startswith("__"):  # a file must not reach Python's internals
        raise ValueError("it names no field")
    return tuple(map(_reader_from_json, data)) if isinstance(data, list) else data
