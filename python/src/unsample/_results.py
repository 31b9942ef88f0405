"""What the functions return."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from . import _plots
from ._types import StrPath


class Result(pd.DataFrame):
    """A data frame with the command's columns. It is empty if the result went to `output`.

    Attributes:
        details: The command's JSON form, which holds more. Results with a row for each node or pair have none.
        summary: The lines that the command printed.
        warnings: The warnings that it raised.
    """

    _metadata = ["details", "summary", "warnings"]  # noqa: RUF012 (pandas declares it so)
    details: dict[str, Any]
    summary: list[str]
    warnings: list[str]


class _Described(Result):
    """A result that prints as text of its own."""

    def _text(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return super().__repr__() if self.empty else self._text()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


class Findings(_Described):
    """How the data were read, and what looks wrong."""

    def _text(self) -> str:
        return "\n".join(self["finding"])


class Fit(_Described):
    """A fitted regression: a row for each term."""

    def coef(self) -> "pd.Series[float]":
        """Returns the coefficients, by term."""
        return self.set_index("term")["estimate"]

    def confint(self) -> pd.DataFrame:
        """Returns the intervals, by term, at the `level` of the fit."""
        return self.set_index("term")[["low", "high"]]

    def _text(self) -> str:
        fit, table = self.details, self.set_index("term").rename_axis(None)
        table.insert(1, "std. error", pd.Series(fit["standard_errors"], dtype=float))
        table["naive"] = pd.Series({term: naive["estimate"] for term, naive in fit["naive"].items()}, dtype=float)
        return (
            f"Formula: {fit['formula']}\n"
            f"Rows: {fit['n']} of {fit['rows_in_all']} {fit['unit']}s\n\n"
            f"Coefficients, with {100 * fit['level']:g}% intervals; the naive ones use only the ties seen:\n"
            + table.to_string(float_format="{:.4g}".format, na_rep="")
        )


class _OwnPlot:
    """Stands for a frame's `plot`. With no columns or kind named it draws the result's own chart."""

    def __init__(self, frame: pd.DataFrame, draw: Callable[[Any], Any]) -> None:
        self._usual, self._draw = pd.DataFrame(frame).plot, draw

    def __call__(self, *args: Any, ax: Any = None, **options: Any) -> Any:
        return self._usual(*args, ax=ax, **options) if args or options else self._draw(ax)

    def __getattr__(self, kind: str) -> Any:
        return getattr(self._usual, kind)


class Degrees(Result):
    """A degree distribution. `details` holds its moments and the epidemic threshold."""

    @property
    def plot(self) -> _OwnPlot:  # type: ignore[override]
        """Draws the counts, and the cumulative share with its interval. `ax` may give two axes."""
        return _OwnPlot(self, lambda axes: _plots.degrees(self, axes))


class Evaluation(Result):
    """The runs of a comparison of methods."""

    @property
    def curves(self) -> pd.DataFrame:
        """The mean ROC and precision-recall curves of each link method."""
        methods = self.details.get("methods", [])
        return pd.DataFrame([{"method": method["method"], **point} for method in methods for point in method["curve"]])

    @property
    def plot(self) -> _OwnPlot:  # type: ignore[override]
        """Draws the curves on two axes, or for degrees the K-S distances on one."""
        if "measure" in self:
            return _OwnPlot(self, lambda ax: _plots.distances(self, ax))
        return _OwnPlot(self, lambda axes: _plots.curves(self.curves, axes))


@dataclass(frozen=True, repr=False)
class Report:
    """The report: one web page, which shows in a notebook."""

    html: str

    def save(self, path: StrPath) -> None:
        """Writes the page to a file."""
        Path(path).write_bytes(self.html.encode())

    def __repr__(self) -> str:
        return "<Report: show it in a notebook, or save(path) it>"

    def _repr_html_(self) -> str:
        # The frame keeps the page's scripts and styles apart from the notebook's.
        settings = 'sandbox="allow-scripts allow-downloads allow-modals" style="width:100%;height:800px;border:0"'
        return f'<iframe title="unsample report" {settings} srcdoc="{html.escape(self.html)}"></iframe>'
