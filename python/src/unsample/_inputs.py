"""Turns what a user holds into tables. A library is never imported here: its objects show that it is loaded."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ._errors import OptionError


@dataclass
class Table:
    """A table, or the ties of a graph."""

    rows: pd.DataFrame
    nodes: pd.DataFrame | None = None
    undirected: bool = False
    is_matrix: bool = False
    lists_everyone: bool = False
    """Whether `nodes` is the whole population, as the rows of a matrix are."""


def is_instance(value: object, module: str, *names: str) -> bool:
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in names))


def graph_kind(value: object) -> str | None:
    """Names the library of a graph."""
    if is_instance(value, "networkx", "Graph"):
        return "networkx"
    if is_instance(value, "igraph", "Graph"):
        return "igraph"
    return "scipy" if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value) else None


def to_table(name: str, value: Any) -> Table:
    if kind := graph_kind(value):
        return {"networkx": _from_networkx, "igraph": _from_igraph, "scipy": _from_sparse}[kind](value)
    if is_instance(value, "polars", "LazyFrame"):
        value = value.collect()
    if is_instance(value, "polars", "DataFrame"):
        return Table(pd.DataFrame({column.name: _from_polars(column) for column in value}))
    if is_instance(value, "polars", "Series"):
        value = _from_polars(value)
    if isinstance(value, pd.DataFrame):
        return _from_pandas(value)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        is_list = value.shape[1] == 2 and value.shape[0] != 2
        return (
            Table(pd.DataFrame(value, columns=["source", "target"])) if is_list else _from_matrix(pd.DataFrame(value))
        )
    if isinstance(value, pd.Series | pd.Index | np.ndarray):
        return _from_ids(name, pd.Series(value))
    if isinstance(value, Iterable) and not isinstance(value, bytes | dict):  # a dict may hold columns or neighbours
        return _from_items(name, list(value))
    raise TypeError(f"`{name}` takes a data frame, a list, a matrix, a graph or a path, not {type(value).__name__}")


def _from_ids(name: str, ids: "pd.Series[Any]") -> Table:
    if ids.dtype.kind == "b":
        raise OptionError(f"`{name}` takes ids, not True and False; pick the ids with them first")
    return Table(ids.to_frame("id"))


def _from_items(name: str, items: list[Any]) -> Table:
    """Reads a list of ids or of pairs. Where ids are expected, a tuple is one id."""
    if name not in ("sampled", "nodes") and items and all(isinstance(item, tuple | list) for item in items):
        if any(len(item) != 2 for item in items):
            raise OptionError(f"`{name}` holds items that are not pairs; give a data frame with named columns")
        return Table(_ends(items))
    return _from_ids(name, _objects(items))


def _objects(items: Iterable[Any]) -> "pd.Series[Any]":
    return pd.Series(np.fromiter(items, object)).infer_objects()


def _ends(ties: list[Any]) -> pd.DataFrame:
    return pd.DataFrame({"source": _objects(tie[0] for tie in ties), "target": _objects(tie[1] for tie in ties)})


def _from_pandas(frame: pd.DataFrame) -> Table:
    labels = frame.index
    if len(frame) and len(frame.columns) > 2 and set(map(str, labels[:3])) <= set(map(str, frame.columns)):
        is_numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
        if is_numeric and set(map(str, labels)) <= set(map(str, frame.columns)):
            return _from_matrix(frame)
    if all(name is None for name in labels.names):
        # Whole numbers only count the rows; other labels are ids.
        return Table(frame if labels.dtype.kind in "iu" or "id" in frame else frame.reset_index(names="id"))
    return Table(frame if set(labels.names) <= set(frame.columns) else frame.reset_index())


def _from_matrix(frame: pd.DataFrame) -> Table:
    return Table(frame.reset_index(names=""), is_matrix=True)


def _from_polars(column: Any) -> "pd.Series[Any]":
    if column.dtype.is_integer() and column.null_count():
        return pd.Series(pd.array(column.to_list()))
    if column.dtype.is_integer() or column.dtype.is_float():
        return pd.Series(column.to_numpy())
    values = _objects(column.to_list())
    if is_instance(column.dtype, "polars", "Enum"):
        return values.astype(pd.CategoricalDtype(column.dtype.categories.to_list()))
    return values.astype("category") if is_instance(column.dtype, "polars", "Categorical") else values


def _with_attributes(first: pd.DataFrame, attributes: pd.DataFrame) -> pd.DataFrame:
    """Adds the attributes that hold single values, under names that are free."""
    for name, values in attributes.items():
        if values.dtype != object or all(map(pd.api.types.is_scalar, values)):
            first[f"{name}_" if name in first else name] = values
    return first


def _from_networkx(graph: Any) -> Table:
    ties = list(graph.edges(data=True))
    rows = _ends(ties)
    if any(tie[2] for tie in ties):
        rows = _with_attributes(rows, pd.DataFrame([tie[2] for tie in ties]))
    attributes = pd.DataFrame([values for _, values in graph.nodes(data=True)])
    nodes = _with_attributes(_objects(graph).to_frame("id"), attributes)
    return Table(rows, nodes, undirected=not graph.is_directed())


def _from_igraph(graph: Any) -> Table:
    attributes = {name: graph.vs[name] for name in graph.vertex_attributes()}
    ids = _objects(attributes.pop("name", range(graph.vcount())))
    ends = np.array(graph.get_edgelist(), dtype=np.int64).reshape(-1, 2)
    rows = pd.DataFrame({"source": ids.array[ends[:, 0]], "target": ids.array[ends[:, 1]]})
    rows = _with_attributes(rows, pd.DataFrame({name: graph.es[name] for name in graph.edge_attributes()}))
    nodes = _with_attributes(ids.to_frame("id"), pd.DataFrame(attributes))
    return Table(rows, nodes, undirected=not graph.is_directed())


def _from_sparse(matrix: Any) -> Table:
    if matrix.shape[0] != matrix.shape[-1] or len(matrix.shape) != 2:
        raise OptionError(f"a sparse matrix must be square, and this has the shape {matrix.shape}")
    matrix = matrix.tocsr()
    if np.isnan(matrix.data).any():
        raise OptionError("a sparse matrix cannot hold NaN; leave those rows empty, and list the others in `sampled`")
    ties = matrix != 0
    symmetric = (ties != ties.T).nnz == 0
    sources, targets = ties.nonzero()
    keep = sources <= targets if symmetric else slice(None)
    rows = pd.DataFrame({"source": sources[keep], "target": targets[keep]}, dtype=np.int64)
    return Table(rows, pd.DataFrame({"id": np.arange(matrix.shape[0])}), undirected=symmetric, lists_everyone=True)
