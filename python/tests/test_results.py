"""Results equal the command's, and present themselves."""

import html
import re
import subprocess
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import pandas as pd
import pytest
from conftest import Village, assert_same

import unsample
from unsample._process import find_command


@pytest.mark.parametrize(
    ("name", "options", "flags"),
    [
        ("stats", {"level": 0.9, "seed": 3}, "--level 0.9 --seed 3"),
        ("stats", {"statistics": ["isolates", "mean(age)"]}, "--statistics isolates,mean(age)"),
        ("degrees", {"method": "wls", "lambda_": 2}, "--method wls --lambda 2"),
        ("predict", {"per_node": 2, "explain": True, "time_limit": 90}, "--per-node 2 --explain"),
        ("nodes", {"measures": ["degree", "peer_mean(age)"]}, "--measures degree,peer_mean(age)"),
        ("evaluate", {"method": ["ra", "se"], "repeats": 2}, "--method ra,se --repeats 2"),
        ("plan", {"respondents": [50, 80], "repeats": 1}, "--respondents 50,80 --repeats 1"),
        ("choose", {"for_": "reach", "top": 3}, "--for reach --top 3"),
    ],
)
def test_equal_to_the_command(village: Village, name: str, options: dict[str, Any], flags: str) -> None:
    result = getattr(unsample, name)(village.survey, nodes=village.roster, **options)
    assert_same(result, village.command(name, "survey.csv", "--nodes", "roster.csv", *flags.split()))


def test_every_command_is_a_function() -> None:
    listed = re.findall(r"^  ([a-z]+)  ", subprocess.check_output([find_command(), "--help"], text=True), re.MULTILINE)
    assert {name for name in listed if not hasattr(unsample, name)} == {"cluster", "completion", "help"}


def test_regress(village: Village) -> None:
    formula, outcomes = "outcome ~ degree + age", pd.read_csv(village.folder / "outcomes.csv")
    fit = unsample.regress(village.survey, nodes=village.roster, data=outcomes, formula=formula, level=0.9)
    flags = ["--nodes", "roster.csv", "--data", "outcomes.csv", "--formula", formula, "--level", "0.9"]
    assert_same(fit, village.command("regress", "survey.csv", *flags))
    low, high = (fit.confint()[end]["degree"] for end in ("low", "high"))
    assert low < fit.coef()["degree"] < high
    assert "with 90% intervals" in repr(fit)


def test_estimate_agrees_with_the_built_in_term(village: Village) -> None:
    own = unsample.estimate(igraph.Graph.average_path_length, village.survey, nodes=village.roster, graph="igraph")
    built_in = unsample.stats(village.survey, nodes=village.roster, statistics="path_length")
    assert own["statistic"].tolist() == ["average_path_length"]
    for column in "estimate", "low", "high":
        assert own[column][0] == pytest.approx(built_in[column][0], rel=0.01)


def test_estimate_takes_several_values_and_is_exact_on_a_census() -> None:
    graph = nx.path_graph(30)
    result = unsample.estimate(lambda g: {"diameter": nx.diameter(g), "undefined": None}, graph, design="whole")
    assert result.iloc[0, :4].tolist() == ["diameter", 29, 29, 29]
    assert pd.isna(result["estimate"][1])


def test_draws_are_those_of_the_command(village: Village, tmp_path: Path) -> None:
    assert list(unsample.impute(village.survey, nodes=village.roster, draws=2, output=tmp_path)) == []
    draws = list(unsample.impute(village.survey, nodes=village.roster, draws=2, graph="pandas"))
    assert_same(draws[1], pd.read_csv(tmp_path / "draw-002.csv"))


def test_a_draw_is_the_same_in_every_kind_of_graph(village: Village) -> None:
    def first(graph: Any) -> Any:
        return next(unsample.impute(village.survey, nodes=village.roster, graph=graph))

    default, other, matrix = first(None), first("igraph"), first("scipy")
    assert dict(default.degree) == dict(zip(other.vs["name"], other.degree(), strict=True))
    assert matrix.sum(axis=0).tolist() == other.degree()
    assert other.vs["hamlet"] == village.roster["hamlet"].tolist()
    assert [node for node, sampled in default.nodes(data="sampled") if sampled] == village.sampled


def test_plots_show_the_result(village: Village) -> None:
    degrees = unsample.degrees(village.survey, nodes=village.roster)
    assert degrees.plot()[1].lines[0].get_ydata().tolist() == degrees["cdf"].tolist()
    assert degrees.plot(x="degree", y="count").get_xlabel() == "degree"
    links = unsample.evaluate(village.survey, nodes=village.roster, method="ra", repeats=2)
    assert links.plot()[1].lines[0].get_ydata().tolist() == links.curves["precision"].tolist()
    study = unsample.evaluate(village.ties, task="degrees", design="ego", method="sample", rate=0.5, repeats=2)
    assert len(study.plot().collections[0].get_offsets()) == 2


def test_the_report_shows_in_a_frame_of_its_own(village: Village) -> None:
    report = unsample.report(village.survey, nodes=village.roster, title='A "<b>" village')
    [page] = re.findall(r'^<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>$', report._repr_html_())
    assert html.unescape(page) == report.html
    assert "P004" in report.html


def test_output_writes_the_file(village: Village, tmp_path: Path) -> None:
    assert unsample.degrees(village.folder, output=tmp_path / "degrees.csv").empty
    assert_same(unsample.degrees(village.folder), pd.read_csv(tmp_path / "degrees.csv", float_precision="round_trip"))


def test_a_sample_keeps_its_design(village: Village) -> None:
    sample = unsample.sample(village.ties, design="snowball", rate=0.1)
    unsample.sample(village.ties, design="snowball", rate=0.1, output=village.folder / "snowball")
    assert_same(unsample.degrees(sample), village.command("degrees", "snowball"))
    assert sample.sampled.tolist() == pd.read_csv(village.folder / "snowball" / "sampled.csv")["id"].tolist()


def test_a_job_is_shared_out(village: Village, tmp_path: Path) -> None:
    unsample.cluster_split(tmp_path / "job", ["predict", str(village.folder), "--top", "5"], shards=1)
    unsample.cluster_run(tmp_path / "job", shard=0)
    assert_same(unsample.cluster_merge(tmp_path / "job"), unsample.predict(village.folder, top=5))
