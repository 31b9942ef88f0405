"""Charts of results, with matplotlib."""

from typing import Any

import pandas as pd

_MOST_IN_A_LEGEND = 10


def _axes(given: Any, panels: int) -> Any:
    if given is not None:
        return given
    from matplotlib import pyplot

    return pyplot.subplots(1, panels, figsize=(4.5 * max(panels, 1.5), 3.5), layout="constrained")[1]


def degrees(distribution: pd.DataFrame, axes: Any) -> Any:
    counts, shares = axes = _axes(axes, 2)
    labels = list(distribution.columns[: list(distribution.columns).index("degree")])  # such as the group
    series = list(distribution.groupby(labels, observed=True, sort=False)) if labels else [((), distribution)]
    for key, rows in series:
        [line] = counts.step(rows["degree"], rows["count"], where="mid", label=", ".join(map(str, key)))
        shares.step(rows["degree"], rows["cdf"], where="post", color=line.get_color())
        band = rows["cdf_low"].astype(float), rows["cdf_high"].astype(float)
        shares.fill_between(rows["degree"], *band, step="post", color=line.get_color(), alpha=0.2, linewidth=0)
    counts.set(xlabel="Degree", ylabel="Nodes", ylim=(0, None))
    shares.set(xlabel="Degree", ylabel="Share of nodes up to this degree")
    if 1 < len(series) <= _MOST_IN_A_LEGEND:
        counts.legend()
    return axes


def curves(points: pd.DataFrame, axes: Any) -> Any:
    roc, precision = axes = _axes(axes, 2)
    for method, rows in points.groupby("method", sort=False):
        roc.plot(rows["false_positive_rate"], rows["recall"], label=method)
        precision.plot(rows["recall"], rows["precision"])
    roc.set(xlabel="False positive rate", ylabel="Recall")
    precision.set(xlabel="Recall", ylabel="Precision")
    roc.legend()
    return axes


def distances(runs: pd.DataFrame, ax: Any) -> Any:
    ax = _axes(ax, 1)
    for method, rows in runs[runs["measure"] == "ks"].groupby("name", sort=False):
        ax.scatter(rows["design"], rows["value"], label=method, alpha=0.6)
    ax.set(ylabel="K-S distance from the true distribution", yscale="log")
    ax.legend()
    return ax
