"""Whatever form the data have, the answer is the same, and the ids come back as they were."""

from collections.abc import Callable
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import Village, assert_same

import unsample


def observed_graph(village: Village) -> Any:
    graph = nx.Graph()
    graph.add_nodes_from(village.roster.set_index("id").to_dict("index").items())
    graph.add_edges_from(village.ties.itertuples(index=False))
    return graph


FORMS: dict[str, Callable[[Village], Any]] = {
    "pandas": lambda v: v.ties,
    "polars": lambda v: pl.read_csv(v.folder / "ties.csv"),
    "lazy": lambda v: pl.scan_csv(v.folder / "ties.csv"),
    "pairs": lambda v: list(v.ties.itertuples(index=False)),
    "array": lambda v: v.ties.to_numpy(),
    "path": lambda v: v.folder / "ties.csv",
    "networkx": observed_graph,
    "igraph": lambda v: igraph.Graph.DataFrame(v.ties, directed=False, vertices=v.roster, use_vids=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_ties_in_any_form(village: Village, form: str) -> None:
    result = unsample.degrees(FORMS[form](village), sampled=village.sampled, population=320)
    assert_same(result, village.command("degrees", "ties.csv", "--sampled", "sampled.csv", "--population", "320"))


def test_a_graph_brings_its_nodes_and_their_attributes(village: Village) -> None:
    graph = observed_graph(village)
    expected = unsample.predict(village.ties, sampled=village.sampled, nodes=village.roster.set_index("id"), top=20)
    assert_same(unsample.predict(graph, sampled=set(village.sampled), population=len(graph), top=20), expected)
    assert_same(unsample.predict(graph, sampled=village.sampled, nodes=graph, top=20), expected)


def test_matrices(village: Village) -> None:
    graph, answered = observed_graph(village), village.roster["id"].isin(village.sampled).to_numpy()
    expected = unsample.degrees(village.ties, sampled=village.sampled, population=320)
    assert_same(unsample.degrees(nx.to_scipy_sparse_array(graph), sampled=np.flatnonzero(answered)), expected)
    dense = nx.to_pandas_adjacency(graph)
    dense.loc[~answered] = np.nan
    expected = unsample.degrees(village.survey, population=320)
    assert_same(unsample.degrees(dense), expected)
    assert_same(unsample.degrees(dense.to_numpy()), expected)
    assert unsample.predict(dense.to_numpy(), method="ra", top=1)["source"].dtype == "int64"


def test_a_cell_may_list_the_nominations(village: Village) -> None:
    lists = [row.dropna().tolist() for _, row in village.survey.set_index("id").iterrows()]
    result = unsample.degrees(pl.DataFrame({"id": village.sampled, "friends": lists}), population=320)
    assert_same(result, unsample.degrees(village.survey, population=320))


IDS: dict[str, Any] = {
    "zeros": pd.Series([f"{n:03}" for n in range(12)]),
    "digits": pd.Series([str(n) for n in range(12)]),
    "odd text": pd.Series(["NA", "=A1", "'=A1", "a,b", 'a"b', "#7", "Zoë", "007", "7", "1.0", "x y", "+1 (2)"]),
    "large": pd.Series(range(2**62, 2**62 + 12)),
    "unsigned": pd.Series(range(2**63, 2**63 + 12), dtype="uint64"),
    "small": pd.Series(range(12), dtype="int16"),
    "nullable": pd.Series(range(12), dtype="Int64"),
    "floats": pd.Series(np.arange(12) * 1e5),
    "categories": pd.Series(pd.Categorical(list("abcdefghijkl"), list("zlkjihgfedcba"), ordered=True)),
    "number categories": pd.Series(range(12), dtype="category"),
    "tuples": pd.Series([(n // 4, n % 4) for n in range(12)]),
    "mixed": pd.Series([*range(6), *"abcdef"]),
}


@pytest.mark.filterwarnings("ignore:some ids differ")
@pytest.mark.parametrize("kind", IDS)
def test_ids_keep_their_type(kind: str) -> None:
    ids = IDS[kind]
    ring = pd.DataFrame({"source": ids, "target": ids.array[np.roll(np.arange(12), 1)]})
    result = unsample.nodes(ring, design="whole", real_ids=["NA"])
    assert result["id"].dtype == ids.dtype
    assert set(result["id"]) == set(ids)
    assert set(next(unsample.impute(ring, design="whole", real_ids=["NA"]))) == set(ids)
    assert set(unsample.nodes(unsample.sample(ring, rate=1, real_ids=["NA"]))["id"]) == set(ids)


def test_ids_take_the_type_of_their_own_column() -> None:
    roster = pd.DataFrame({"age": [1, 2, 3], "person": ["1", "2", "3"]})
    ties = pd.DataFrame({"wave": [1, 1], "from": ["1", "2"], "to": ["2", "3"]})
    assert unsample.nodes(ties, design="whole")["id"].tolist() == ["1", "2", "3"]
    assert unsample.nodes(ties, design="whole", nodes=roster, id_column="person")["id"].tolist() == ["1", "2", "3"]


def test_nodes_without_an_id_leave_the_others_theirs(village: Village) -> None:
    ties = village.ties.map(lambda name: int(name[1:]))
    graph = next(unsample.impute(ties, sampled=[int(name[1:]) for name in village.sampled], population=320))
    assert len(graph) == 320
    assert {4, "unnamed-1"} <= set(graph)


def test_groups(village: Village) -> None:
    def twice(frame: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([frame.assign(school=school) for school in (10, 20)])

    survey, roster = twice(village.survey), twice(village.roster)
    assert unsample.stats(survey, nodes=roster, group="school")["group"].unique().tolist() == [10, 20]
    assert len(unsample.degrees(survey, nodes=roster, group="school").plot()[0].lines) == 2
    draw = next(unsample.impute(survey, nodes=roster, group="school"))
    assert {school: len(graph) for school, graph in draw.items()} == {10: 320, 20: 320}
    own = unsample.estimate(len, survey, nodes=roster, group="school")
    assert own[["group", "estimate"]].to_numpy().tolist() == [[10, 320], [20, 320]]


def test_directed_ties() -> None:
    whole = nx.gnp_random_graph(80, 0.1, seed=1, directed=True)
    sample = unsample.sample(whole, rate=0.5, ties="directed")
    draw = next(unsample.impute(sample))
    assert all(set(draw.successors(ego)) == set(whole.successors(ego)) for ego in sample.sampled)
    own = unsample.estimate(nx.overall_reciprocity, sample)
    built_in = unsample.stats(sample, statistics="reciprocity")
    assert built_in["low"][0] < own["estimate"][0] < built_in["high"][0]


def test_two_modes() -> None:
    graph = nx.bipartite.random_graph(50, 40, 0.15, seed=1)
    asked = list(range(0, 90, 2))
    graph.remove_edges_from([(u, v) for u, v in graph.edges if u % 2 and v % 2])
    draw = next(unsample.impute(graph, sampled=asked, nodes=graph, mode="bipartite"))
    assert len(draw.edges) > len(graph.edges)
    assert all(draw.nodes[u]["bipartite"] != draw.nodes[v]["bipartite"] for u, v in draw.edges)


def test_pairs_may_be_a_list(village: Village) -> None:
    best = unsample.predict(village.folder, top=1)
    assert_same(unsample.predict(village.folder, pairs=[(best["source"][0], best["target"][0])]), best)


def test_where_takes_a_dict(village: Village) -> None:
    waves = pd.concat([village.ties.assign(wave=1), village.ties[:50].assign(wave=2)])
    assert unsample.stats(waves, design="whole", where={"wave": 2}, statistics="ties")["estimate"][0] == 50
