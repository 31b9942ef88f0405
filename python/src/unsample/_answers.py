"""Runs a request, and presents what comes back. The generated functions each call one of these."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, SupportsFloat, TypeVar

import numpy as np
import pandas as pd

from . import _graphs
from ._call import Call, Network, Request
from ._columns import Column, numbers
from ._results import Degrees, Evaluation, Findings, Fit, Report, Result
from ._sample import Sample

R = TypeVar("R", bound=Result)


def _run(request: Request) -> tuple[Call, list[list[Network]]]:
    with Call(request) as call:
        return call, list(call.draws())


def _result(kind: type[R], call: Call) -> R:
    result = kind(call.table)
    result.details, result.summary, result.warnings = call.details, call.summary, call.warnings
    return result


def table(request: Request) -> Result:
    return _result(Result, _run(request)[0])


def check(request: Request) -> Findings:
    return _result(Findings, _run(request)[0])


def degrees(request: Request) -> Degrees:
    return _result(Degrees, _run(request)[0])


def evaluate(request: Request) -> Evaluation:
    return _result(Evaluation, _run(request)[0])


def regress(request: Request) -> Fit:
    return _result(Fit, _run(request)[0])


def report(request: Request) -> Report:
    call, _ = _run(request)
    return Report((call.content or Path(request.arguments["output"]).read_bytes()).decode())


def demo(request: Request) -> Path:
    _run(request)
    return Path(request.arguments["output"] or "unsample-demo")


def sample(request: Request) -> Sample:
    call, [networks] = _run(request)
    ties = [_graphs.tie_frame(network) for network in networks]
    for frame, network in zip(ties, networks, strict=True):
        if network.group is not None:
            frame.insert(0, "group", network.nodes["group"].array[network.sources])
    nodes = pd.concat([network.nodes for network in networks], ignore_index=True)
    return Sample(pd.concat(ties, ignore_index=True), nodes, call.content, call.codec.originals)


def impute(request: Request) -> Iterator[Any]:
    build = _graphs.builder(request.arguments.pop("graph"), request.arguments["sample"])

    def graphs() -> Iterator[Any]:
        with Call(request) as call:
            draws = call.draws()
            networks = next(draws, None)
            yield None  # the call below stops here, so that faults in the data show at once
            while networks:
                yield build(networks[0]) if networks[0].group is None else {n.group: build(n) for n in networks}
                networks = next(draws, None)

    started = graphs()
    next(started)
    return started


def estimate(request: Request) -> Result:
    fn = request.arguments.pop("fn")
    if not callable(fn):
        raise TypeError(f"`fn` takes a function of a network, not {type(fn).__name__}")
    build = _graphs.builder(request.arguments.pop("graph"), request.arguments["sample"])
    name = getattr(fn, "__name__", "")
    with Call(request) as call:
        for [network] in call.draws():
            call.process.send(
                {"event": "values"}, _values(fn(build(network)), name if name.isidentifier() else "value")
            )
    return _result(Result, call)


def _values(returned: Any, name: str) -> list[Column]:
    """Names what the user's function returned. None stands for an undefined value."""
    if isinstance(returned, Mapping | pd.Series):
        named = dict(returned.items())
    elif np.ndim(returned) == 1:
        named = {f"{name}[{i}]": value for i, value in enumerate(returned)}
    else:
        named = {name: returned}
    if not named or not all(value is None or isinstance(value, SupportsFloat) for value in named.values()):
        raise TypeError(f"`fn` must return a number, or a list or dict of numbers, and returned {returned!r:.80}")
    return [numbers(str(key), "float64", [np.nan if value is None else float(value)]) for key, value in named.items()]
