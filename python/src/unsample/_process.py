"""Runs the command, and exchanges messages with it. The Go package `bridge` describes their form."""

import contextlib
import functools
import importlib.metadata
import json
import os
import shutil
import subprocess
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, cast

from ._columns import Column
from ._errors import UnsampleError

_SECONDS_TO_STOP = 2


@functools.cache
def _installed_command() -> str | None:
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("unsample") or []:
            if file.name in ("unsample", "unsample.exe") and Path(path := str(file.locate())).is_file():
                return path
    return shutil.which("unsample", path=Path(__file__).parents[1] / "bin")  # where pip's --target puts it


def find_command() -> str:
    command = os.environ.get("UNSAMPLE_COMMAND") or _installed_command() or shutil.which("unsample")
    if command is None:
        raise UnsampleError("the unsample command is missing; install the package again, or set UNSAMPLE_COMMAND")
    return command


def _stop(child: "subprocess.Popen[bytes]") -> None:
    """Closes the pipes, at which the command cleans up and ends."""
    for pipe in child.stdout, child.stdin:
        with contextlib.suppress(OSError):
            cast(IO[bytes], pipe).close()
    if os.name == "posix":
        child.terminate()  # a forked process may still hold the pipes; on Windows this would leave no time to clean up
    try:
        child.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


class Process:
    """One run of the command. It is stopped by `stop`, or when nothing refers to it any more."""

    def __init__(self) -> None:
        # In a session of its own, it outlives a Ctrl-C that is meant for other work between two draws.
        self._child = subprocess.Popen(
            [find_command(), "bridge"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._to, self._from = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        self.stop = weakref.finalize(self, _stop, self._child)

    def send(self, header: dict[str, Any], columns: Sequence[Column] = ()) -> None:
        described = [{"name": column.name, "type": column.type, "bytes": len(column.data)} for column in columns]
        text = json.dumps(header | {"columns": described}).encode()
        with contextlib.suppress(BrokenPipeError):  # the next message says why the command ended
            self._to.writelines([len(text).to_bytes(4, "little"), text, *(column.data for column in columns)])
            self._to.flush()

    def receive(self) -> tuple[dict[str, Any], list[Column]]:
        header = json.loads(self._read(int.from_bytes(self._read(4), "little")))
        described = header.get("columns", [])
        return header, [Column(c["name"], c["type"], self._read(c["bytes"]), c.get("like", 0)) for c in described]

    def _read(self, size: int) -> bytes:
        data = self._from.read(size)
        if len(data) < size:
            self.stop()
            raise UnsampleError(
                f"{find_command()} ended with code {self._child.returncode} and no answer; "
                "it may have run out of memory, or be older than this package"
            )
        return data
