"""The file format of a fit: a NumPy ``.npz`` archive of plain arrays and one JSON header, with no pickle."""

import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from permclass._runtime.arguments import Array, as_path, shown
from permclass.errors import InvalidTypeError, InvalidValueError
from permclass.perms import Perm
from permclass.permutons import (
    BaxterPermuton,
    BrownianSeparablePermuton,
    PermutationPermuton,
    UniformPermuton,
    XPermuton,
)
from permclass.processes.relational.chain import Chain, Draw
from permclass.processes.relational.data import RelationalData
from permclass.processes.relational.samplers import SAMPLERS
from permclass.processes.relational.samplers.sampler import State

__all__ = ["FORMAT", "read", "same", "write"]

FORMAT = 1
_NAME = "permclass.RelationalModel"
_PERMUTONS: tuple[type, ...] = (
    UniformPermuton,
    XPermuton,
    BrownianSeparablePermuton,
    BaxterPermuton,
    PermutationPermuton,
)
# The format spells out these names and their fields, so changing one needs a migration in `read`.
_RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (*SAMPLERS, *_PERMUTONS, RelationalData, State, Chain)}
_BIT_GENERATORS = "PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"


def encoded(value: Any, arrays: list[Array]) -> Any:
    """Return a value as JSON. Its arrays are appended to ``arrays``."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": [value.dtype.str, list(value.shape)]}
    if isinstance(value, Draw):
        return {"Draw": encoded(tuple(value), arrays)}
    if isinstance(value, tuple | list):
        return [encoded(item, arrays) for item in value]
    if isinstance(value, dict):
        return {"dict": {key: encoded(item, arrays) for key, item in value.items()}}
    if isinstance(value, Perm):
        return {"Perm": list(value)}
    if isinstance(value, np.random.Generator):
        return {"Generator": encoded(value.bit_generator.state, arrays)}
    if _RECORDS.get(type(value).__name__) is type(value):
        return {type(value).__name__: [encoded(getattr(value, f.name), arrays) for f in fields(value) if f.init]}
    raise InvalidTypeError(
        f"{shown(value)} cannot be saved without pickle: labels must be numbers, text or tuples of those, and the "
        "permuton one of the library's. The model is intact, and can still be pickled"
    )


def decoded(value: Any, content: memoryview, offset: list[int]) -> Any:
    if isinstance(value, list):
        return tuple(decoded(item, content, offset) for item in value)
    if not isinstance(value, dict):
        return value
    ((kind, body),) = value.items()
    if kind == "array":
        array = np.frombuffer(content, body[0], int(np.prod(body[1])), offset[0]).reshape(body[1])
        offset[0] += array.nbytes
        return array.astype(array.dtype.newbyteorder("="))
    if kind == "dict":
        return {key: decoded(item, content, offset) for key, item in body.items()}
    parts = decoded(body, content, offset)
    if kind == "Generator":
        bits = getattr(np.random, _BIT_GENERATORS[_BIT_GENERATORS.index(parts["bit_generator"])])()
        bits.state = parts
        return np.random.Generator(bits)
    return Perm(parts) if kind == "Perm" else Draw(*parts) if kind == "Draw" else _RECORDS[kind](*parts)


def write(path: str | os.PathLike[str], contents: dict[str, Any]) -> None:
    """Replace ``path`` in one step, so that a failure leaves any old file whole."""
    arrays: list[Array] = []
    header = json.dumps({"name": _NAME, "format": FORMAT, "contents": encoded(contents, arrays)})
    target = as_path(path).resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
        with (scratch := Path(folder, "model")).open("wb") as file:
            content = b"".join(array.tobytes() for array in arrays)
            np.savez_compressed(
                file, header=np.frombuffer(header.encode(), np.uint8), content=np.frombuffer(content, np.uint8)
            )
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)


def read(path: str | os.PathLike[str]) -> Mapping[str, Any]:
    with as_path(path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file) as archive:
                header = json.loads(archive["header"].tobytes())
                if (version := header["format"]) <= FORMAT and header["name"] == _NAME:
                    contents: Mapping[str, Any] = decoded(header["contents"], archive["content"].data, [0])
                    return contents
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
            raise InvalidValueError(f"{path} is not a saved RelationalModel, or it is truncated or damaged") from None
    raise InvalidValueError(f"{path} has format {version}, but this permclass reads up to {FORMAT}; upgrade permclass")


def same(first: Any, second: Any) -> bool:
    """Compare two values of the kinds that are saved, with any labels."""
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second)
    if isinstance(first, np.random.Generator) and isinstance(second, np.random.Generator):
        return same(first.bit_generator.state, second.bit_generator.state)
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[key], second[key]) for key in first)
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(first, RelationalData | State | Chain) and type(first) is type(second):
        return all(same(getattr(first, f.name), getattr(second, f.name)) for f in fields(first) if f.init)
    return bool(first == second)
