"""Turns columns into the bytes that the command reads, and its bytes back into columns of the same types."""

import contextlib
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ._errors import UnsampleError

Series: TypeAlias = "pd.Series[Any]"

_NUMBER_TYPES = {"int32": "<i4", "int64": "<i8", "float64": "<f8"}
_NO_INTEGER = np.iinfo(np.int64).min


@dataclass
class Column:
    """A column as it travels. `like` counts, from 1, up to the column sent whose type it should get."""

    name: str
    type: str
    data: bytes | memoryview
    like: int = 0


def numbers(name: str, type: str, values: Any) -> Column:
    return Column(name, type, np.ascontiguousarray(values, dtype=_NUMBER_TYPES[type]).view(np.uint8).data)


@dataclass
class Codec:
    """Encodes the columns of one call, and remembers their types."""

    dtypes: list[Any] = field(default_factory=list)
    originals: dict[str, Any] = field(default_factory=dict)
    """The values that travel as text but are not, such as tuples, by their text."""

    def encode(self, name: str, values: Series) -> Column:
        if values.dtype == object:
            values = values.infer_objects()
        self.dtypes.append(values.dtype)
        if isinstance(values.dtype, pd.CategoricalDtype):
            levels = values.cat.categories
            values = values.astype(
                "Int64" if levels.dtype.kind in "ib" else levels.dtype if levels.dtype.kind == "f" else object
            )
        kind = values.dtype.kind
        if kind in "ib" or (kind == "u" and not (values >= 2**63).any()):
            whole = values.astype("Int64").to_numpy(np.int64, na_value=_NO_INTEGER) if values.hasnans else values
            return numbers(name, "int64", whole)
        if kind == "f":
            return numbers(name, "float64", values.to_numpy(np.float64, na_value=np.nan))
        cells = values.to_numpy(object, na_value="").tolist()
        try:
            joined = "\0".join([*cells, ""])
        except TypeError:
            joined = "\0".join([*map(self._text, cells), ""])
        return Column(name, "text", joined.encode())

    def _text(self, cell: Any) -> str:
        if isinstance(cell, list | set | np.ndarray):  # several nominations
            return ";".join(self._text(item) for item in cell if item is not None and item == item)
        text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
        if text and self.originals.setdefault(text, cell) != cell:
            raise UnsampleError(f"{self.originals[text]!r} and {cell!r} are written alike; give them one type")
        return text

    def decode(self, column: Column) -> Series:
        if column.type == "text":
            values = pd.Series([text or None for text in str(column.data, "utf-8").split("\0")[:-1]], dtype=object)
        else:
            array = np.frombuffer(column.data, _NUMBER_TYPES[column.type])
            values = pd.Series(array.astype(np.float64 if column.type == "float64" else np.int64))
            if array.dtype.kind == "i" and (missing := array == np.iinfo(array.dtype).min).any():
                values = values.astype("Int64").mask(missing)
        if column.like:
            return self._restore(values, self.dtypes[column.like - 1])
        return _as_text(values) if column.type == "text" else values

    def _restore(self, values: Series, dtype: Any) -> Series:
        if isinstance(dtype, pd.CategoricalDtype):
            values = self._restore(values, dtype.categories.dtype)
            others = pd.Index(values.dropna().unique()).difference(dtype.categories, sort=False)
            levels = dtype.categories.append(others) if len(others) else dtype.categories
            return values.astype(pd.CategoricalDtype(levels, dtype.ordered))
        if values.dtype == object and not isinstance(dtype, pd.StringDtype):
            # Some of these are not of the type that was sent, such as the ids of nodes that nobody named.
            originals = [self._original(text, dtype) for text in values.tolist()]
            values = pd.Series(originals, dtype=object)
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            if (cast := values.astype(dtype)).astype(object).equals(values.astype(object)) or dtype.kind in "Ob":
                return cast if dtype.kind != "b" or not values.hasnans else values.astype("boolean")
        return values

    def _original(self, text: str | None, dtype: Any) -> Any:
        if text is not None and dtype.kind in "iuf" and text.lstrip("-").isdecimal() and str(int(text)) == text:
            return int(text)
        return self.originals.get(text or "", text)


def _as_text(values: Series) -> Series:
    """Gives text the type that this version of pandas gives it, even if all is missing."""
    return values.astype(pd.Series([""]).dtype)
