"""One call of the command: sends its arguments, and passes on what it says."""

import datetime
import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ._columns import Codec, Column
from ._errors import OptionError, UnsampleError, warn
from ._inputs import to_table
from ._process import Process
from ._sample import Sample

_PROTOCOL = 1


@dataclass
class Request:
    """What a function was asked. `inputs` names the arguments that take data, the ties first."""

    function: str
    arguments: dict[str, Any]
    inputs: list[str]


@dataclass
class Network:
    """A network from the command. The ends of its ties are rows of `nodes`, whose first column holds the ids."""

    nodes: pd.DataFrame
    sources: np.ndarray[Any, Any]
    targets: np.ndarray[Any, Any]
    directed: bool
    group: Any


class Call:
    """A running call. Use it in a `with` block, which ends the command however the block is left."""

    def __init__(self, request: Request) -> None:
        self.codec, self.process = Codec(), Process()
        self.table = pd.DataFrame()
        self.details: dict[str, Any] = {}
        self.content = b""
        """A page or a packed sample folder."""
        self.summary: list[str] = []
        self.warnings: list[str] = []
        self._quiet = request.arguments["quiet"]
        try:
            self._send(request)
        except BaseException:
            self.process.stop()
            raise

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.stop()

    def _send(self, request: Request) -> None:
        arguments = {name: value for name, value in request.arguments.items() if value is not None}
        for name in request.inputs:
            if name in arguments and not isinstance(arguments[name], str | os.PathLike):
                self._send_input(name, arguments.pop(name), arguments)
        call = {
            "protocol": _PROTOCOL,
            "language": "python",
            "function": request.function,
            "arguments": {name: _plain(name, value) for name, value in arguments.items()},
            "redraws": "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty()),
        }
        self.process.send({"event": "call", "call": call})

    def _send_input(self, name: str, value: Any, arguments: dict[str, Any]) -> None:
        """Sends one input, and adds the arguments that its form implies."""
        if isinstance(value, Sample):
            self.codec.originals |= value._originals
            self.process.send({"event": "folder", "input": name}, [Column("", "bytes", value._folder)])
            self._send_table(name, value.nodes.iloc[:0], part="nodes")
            return
        table = to_table(name, value)
        if name == "nodes" and table.nodes is not None:
            self._send_table(name, table.nodes)
            return
        self._send_table(name, table.rows, undirected=table.undirected)
        if table.is_matrix:
            arguments.setdefault("layout", "matrix")
        if table.nodes is not None:
            self._send_table(name, table.nodes, part="nodes")
            if table.lists_everyone and not arguments.keys() & {"nodes", "population", "rate"}:
                arguments["population"] = len(table.nodes)

    def _send_table(self, name: str, frame: pd.DataFrame, **header: Any) -> None:
        columns = [self.codec.encode(str(label), values) for label, values in frame.items()]
        self.process.send({"event": "table", "input": name, **header}, columns)

    def _frame(self, columns: list[Column]) -> pd.DataFrame:
        return pd.DataFrame({column.name: self.codec.decode(column) for column in columns}, copy=False)

    def draws(self) -> Iterator[list[Network]]:
        """Follows the call to its end, and yields each draw that it sends: a network for each group."""
        nodes, networks = pd.DataFrame(), []
        while True:
            header, columns = self.process.receive()
            match header["event"]:
                case "done":
                    return
                case "nodes":
                    nodes = self._frame(columns)
                case "network":
                    sources, targets = (np.frombuffer(column.data, "<i4") for column in columns)
                    group = nodes["group"].iloc[:1].tolist()[0] if "group" in header else None
                    networks.append(Network(nodes, sources, targets, "undirected" not in header, group))
                    if "last" in header:
                        yield networks
                        networks = []
                case _:
                    self._take(header, columns)

    def _take(self, header: dict[str, Any], columns: list[Column]) -> None:
        text = header.get("text", "")
        match header["event"]:
            case "error":
                raise (OptionError if "usage" in header else UnsampleError)(text)
            case "warning":
                self.warnings.append(text)
                warn(text)
            case "say":
                self.summary.append(text)
                self._show(text + "\n")
            case "progress":
                self._show(text)
            case "table":
                texts = [column.name for column in columns if column.type == "text" and not column.like]
                self.table = self._frame(columns).fillna(dict.fromkeys(texts, ""))
            case "details":
                self.details = json.loads(text)
            case "page" | "folder":
                self.content = bytes(columns[0].data)

    def _show(self, text: str) -> None:
        if not self._quiet:
            print(text, end="", file=sys.stderr, flush=True)


def _plain(name: str, value: Any) -> Any:
    """Returns an option as JSON can hold it."""
    match value:
        case np.generic():
            return _plain(name, value.item())
        case float() if not math.isfinite(value):
            raise OptionError(f"`{name}` is {value}; give a finite number")
        case float() if value.is_integer():
            return int(value)
        case None | str() | int() | float():
            return value
        case os.PathLike():
            return os.fsdecode(value)
        case datetime.timedelta():
            return value.total_seconds()
        case Mapping():
            return {str(key): _plain(name, item) for key, item in value.items()}
        case Iterable() if not isinstance(value, pd.DataFrame):
            return [_plain(name, item) for item in value]
    raise TypeError(f"`{name}` takes text, a number or a list of them, not {type(value).__name__}")
