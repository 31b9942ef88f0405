"""Makes a library's graph of a network from the command."""

import importlib.util
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ._call import Network
from ._errors import OptionError
from ._inputs import graph_kind


def _networkx(network: Network) -> Any:
    import networkx

    graph, ids = networkx.DiGraph() if network.directed else networkx.Graph(), network.nodes["id"].to_numpy(object)
    graph.add_nodes_from(ids)
    for name, values in network.nodes.iloc[:, 1:].items():
        networkx.set_node_attributes(graph, dict(zip(ids, values.tolist(), strict=True)), name)
    graph.add_edges_from(zip(ids[network.sources], ids[network.targets], strict=True))
    return graph


def _igraph(network: Network) -> Any:
    import igraph

    attributes = network.nodes.rename(columns={"id": "name", "name": "name_"})
    return igraph.Graph(
        n=len(attributes),
        edges=zip(network.sources.tolist(), network.targets.tolist(), strict=True),
        directed=network.directed,
        vertex_attrs={name: values.tolist() for name, values in attributes.items()},
    )


def _scipy(network: Network) -> Any:
    from scipy import sparse

    size, ones = len(network.nodes), np.ones(len(network.sources), dtype=np.int64)
    matrix = sparse.csr_array((ones, (network.sources, network.targets)), shape=(size, size))
    return matrix if network.directed else matrix + matrix.T


def tie_frame(network: Network) -> pd.DataFrame:
    ids = network.nodes["id"].array
    return pd.DataFrame({"source": ids[network.sources], "target": ids[network.targets]})


_BUILDERS = {"networkx": _networkx, "igraph": _igraph, "scipy": _scipy, "pandas": tie_frame}


def builder(kind: str | None, given: object) -> Callable[[Network], Any]:
    """Returns what makes the kind asked for, or else the kind that was given, or else the first that is installed."""
    installed = (name for name in ("networkx", "igraph", "pandas") if importlib.util.find_spec(name))
    kind = kind or graph_kind(given) or next(installed)
    if kind not in _BUILDERS:
        raise OptionError(f"`graph` is {kind!r}; give one of {', '.join(_BUILDERS)}")
    importlib.import_module(kind)  # fails before any work is done
    return _BUILDERS[kind]
