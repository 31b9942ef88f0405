"""Regresses an outcome on degree and centrality over completed networks.

    python regression.py DRAWS_FOLDER PEOPLE.csv    (columns: id, outcome)
"""
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.linalg import eigsh

people = pd.read_csv(sys.argv[2], dtype={"id": str})
outcome = people["outcome"].to_numpy()


def measures(path: Path) -> NDArray[np.float64]:
    graph = nx.Graph()
    graph.add_nodes_from(people["id"])
    graph.add_edges_from(pd.read_csv(path, dtype=str).itertuples(index=False))
    adjacency = nx.to_scipy_sparse_array(graph, dtype=float)
    centrality = abs(eigsh(adjacency, k=1, which="LA")[1][:, 0])
    return np.column_stack([np.ones(len(graph)), adjacency.sum(axis=1), centrality])[: len(people)]


draws = [measures(path) for path in sorted(Path(sys.argv[1]).glob("draw-*.csv"))]
x = np.mean(draws, axis=0)
hat = np.linalg.pinv(x)
estimate = hat @ outcome
robust = ((hat * (outcome - x @ estimate)) ** 2).sum(axis=1) * len(x) / (len(x) - x.shape[1])
between = np.var([np.linalg.pinv(draw) @ outcome for draw in draws], axis=0, ddof=1)
print(pd.DataFrame({"estimate": estimate, "se": np.sqrt(robust + between)}, index=["intercept", "degree", "centrality"]))
