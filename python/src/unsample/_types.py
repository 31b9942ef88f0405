"""The types of the functions' arguments."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Protocol, SupportsFloat, TypeAlias

import pandas as pd

from ._sample import Sample


class _Shaped(Protocol):
    """A polars frame, or a NumPy or SciPy matrix."""

    @property
    def shape(self) -> tuple[int, ...]: ...


class _Graph(Protocol):
    """A networkx or igraph graph."""

    def is_directed(self) -> bool: ...


StrPath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = StrPath | pd.DataFrame | Sample | _Shaped | _Graph | Iterable[Any]
Text: TypeAlias = str | float | Iterable[str]
Values: TypeAlias = str | float | Iterable[str | float] | Mapping[str, Any]
GraphKind: TypeAlias = Literal["networkx", "igraph", "scipy", "pandas"]
Statistic: TypeAlias = Callable[[Any], SupportsFloat | Iterable[Any] | None]
