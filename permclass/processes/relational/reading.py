"""Reading matrices and networks from files."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from permclass._runtime.arguments import as_path, one_of
from permclass.errors import InvalidValueError
from permclass.processes.relational.data import RelationalData, as_data
from permclass.processes.relational.text import Options, read_text

__all__ = ["read_matrix"]

_MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL")


def read_matrix(
    path: str | os.PathLike[str],
    *,
    directed: bool | None = None,
    bipartite: bool | None = None,
    format: Literal["edges", "table"] | None = None,
    header: bool | None = None,
    index: bool | None = None,
    values: bool | None = None,
    missing: Collection[str] = _MISSING,
    key: str | None = None,
    encoding: str = "utf-8-sig",
) -> RelationalData:
    """Read an edge list, a table, a Matrix Market file or an ``.npz`` archive; text may be gzipped.

    Parameters
    ----------
    directed, bipartite
        They overrule what the file says. An edge list that does not say is directed, and not bipartite.
    format, header, index
        Whether text is an edge list or a table, has a first row of names, and has a first column of names. Where the
        file leaves that in doubt, an error asks for them.
    values
        Whether the third column of an edge list is each edge's category. Pairs that are not listed are 0.
    missing
        The texts that mark a missing value.
    key
        The array to take from an archive that has several matrices and none named ``X``.
    """
    file = as_path(path)
    if format is not None:
        one_of("format", format, ("edges", "table"))
    try:
        if file.suffix.lower() == ".npz":
            return as_data(_from_archive(file, key), directed=directed)
        with (gzip.open if file.suffix.lower() == ".gz" else open)(file, "rt", encoding=encoding) as stream:
            text = stream.read()
        if "\0" in text:
            raise InvalidValueError("it is not plain text; save it as UTF-8, or pass encoding='utf-16'")
        if text.lstrip().lower().startswith("%%matrixmarket"):
            return _from_matrix_market(text.lstrip(), directed, bipartite)
        missing = {missing} if isinstance(missing, str) else set(missing)
        return read_text(text, Options(directed, bipartite, format, header, index, values, missing))
    except UnicodeError:
        problem = f"it is not {encoding.removesuffix('-sig')} text; pass its encoding, such as cp1252 or utf-16"
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError):
        problem = "it is truncated or damaged"
    except (ValueError, LookupError) as error:
        problem = str(error)
    raise InvalidValueError(f"cannot read {path}: {problem}") from None


def _from_archive(file: Path, key: str | None) -> Any:
    with file.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
        if key is None and {"format", "data", "shape"} <= set(archive):
            from scipy.sparse import load_npz

            return load_npz(file)
        names = [key] if key else ["X"] if "X" in archive else [name for name in archive if archive[name].ndim == 2]
        if len(names) != 1 or names[0] not in archive:
            raise InvalidValueError(f"choose one of its arrays {list(archive)} with key=")
        data = as_data(archive[names[0]])
        if "nodes" in archive and data.shape == archive["nodes"].shape * 2:
            nodes = tuple(archive["nodes"].tolist())
            return replace(data, row_labels=nodes, column_labels=nodes)
        return data


def _from_matrix_market(text: str, directed: bool | None, bipartite: bool | None) -> RelationalData:
    from scipy.io import mmread

    data = as_data(mmread(io.BytesIO(f"{text.rstrip()}\n".encode())))
    rows, columns = (tuple(range(1, size + 1)) for size in data.shape)
    if directed is None and rows == columns and not bipartite:
        directed = "symmetric" not in text[:200].splitlines()[0].lower().split()
    return as_data(replace(data, row_labels=rows, column_labels=columns), directed=directed)
