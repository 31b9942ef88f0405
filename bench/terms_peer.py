"""Prints igraph's values of some terms for a network, and the seconds that each took, as JSON.

Usage: terms_peer.py TIES NODES, where TIES has two node numbers a line.
"""

import json
import math
import random
import sys
import time
from collections.abc import Callable

import igraph


def main() -> None:
    graph = igraph.Graph.Read_Edgelist(sys.argv[1], directed=False)
    graph.add_vertices(int(sys.argv[2]) - graph.vcount())
    random.seed(0)
    terms: dict[str, Callable[[], list[float]]] = {
        "betweenness": graph.betweenness,
        "closeness": graph.closeness,
        "pagerank": graph.pagerank,
        "path_length": lambda: [graph.average_path_length()],
        "modularity": lambda: [graph.community_multilevel().modularity],
        "clustering": lambda: [graph.transitivity_undirected()],
        "local_clustering": lambda: [graph.transitivity_avglocal_undirected(mode="zero")],
        "assortativity": lambda: [graph.assortativity_degree()],
        "giant_component": lambda: [max(graph.connected_components().sizes()) / graph.vcount()],
        "largest_eigenvalue": lambda: [graph.eigenvector_centrality(return_eigenvalue=True)[1]],
    }
    results = {}
    for name, term in terms.items():
        start = time.perf_counter()
        values = term()
        seconds = time.perf_counter() - start
        results[name] = {"seconds": seconds, "values": [0 if math.isnan(x) else x for x in values]}
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
