"""Errors, warnings, progress and interrupts."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
import pytest
from conftest import Village

import unsample


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, '`sampled_from_source`.*`design="whole"`'),
        ({"design": "whole", "max_nominations": -1}, "^`max_nominations` is -1"),
        ({"design": "whole", "population": "many"}, "`population`"),
        ({"design": "whole", "level": [0.9, 0.95]}, "`level` takes one value"),
        ({"design": "whole", "rate": float("nan")}, "`rate` is nan"),
        ({"design": "whole", "format": "csv"}, "give `output` too"),
        ({"sampled": [True, False]}, "`sampled` takes ids"),
    ],
)
def test_errors_name_arguments(village: Village, options: dict[str, Any], message: str) -> None:
    with pytest.raises(unsample.OptionError, match=message) as raised:
        unsample.stats(village.ties, **options)
    assert "--" not in str(raised.value)


def test_a_fault_in_the_data_names_its_argument_at_once(village: Village) -> None:
    with pytest.raises(unsample.UnsampleError, match="<nodes>"):
        unsample.impute(village.survey, nodes=village.roster[:100])
    with pytest.raises(unsample.UnsampleError, match=r"^<sample>, row 2: "):
        unsample.stats([("a", "b"), ("c", "d")], sampled=["a"], population=9)


def test_ids_that_cannot_be_told_apart_are_refused() -> None:
    with pytest.raises(unsample.UnsampleError, match="written alike"):
        unsample.stats([(1, "a"), ("1", "b")], design="whole")


def test_a_warning_points_at_the_caller() -> None:
    with pytest.warns(unsample.UnsampleWarning, match="007") as caught:
        result = unsample.stats(pd.DataFrame({"source": ["007", "7"], "target": ["8", "9"]}), design="whole")
    assert caught[0].filename == __file__
    assert result.warnings == [str(warning.message) for warning in caught]


def test_findings_name_arguments(village: Village) -> None:
    with pytest.warns(unsample.UnsampleWarning, match="`population=N`"):
        findings = unsample.check(village.survey)
    assert '`columns=["id", "contact*"]`' in repr(findings)
    assert findings.details["warnings"] == findings.warnings


def test_quiet_prints_nothing(village: Village, capfd: pytest.CaptureFixture[str]) -> None:
    assert unsample.degrees(village.folder, quiet=True).summary
    next(unsample.impute(village.folder, quiet=True))
    assert capfd.readouterr() == ("", "")


def test_the_users_own_error_comes_through_and_ends_the_command(village: Village) -> None:
    with pytest.raises(ZeroDivisionError):
        unsample.estimate(lambda graph: len(graph) / 0, village.folder)
    with pytest.raises(TypeError, match="must return a number"):
        unsample.estimate(str, village.folder)
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_a_command_that_does_not_answer(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("UNSAMPLE_COMMAND", "false")
    with pytest.raises(unsample.UnsampleError, match="ended with code"):
        unsample.generate("er")


LONG_WORK = """
import unsample
sample = unsample.sample(unsample.generate("dcsbm", nodes=3000, quiet=True), rate=0.3, quiet=True)
unsample.plan(sample, repeats=1000)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="finds the child in /proc")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_long_work_shows_progress_and_leaves_nothing_when_stopped(tmp_path: Path, stop: signal.Signals) -> None:
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", LONG_WORK], env=environment, stderr=subprocess.PIPE) as python:
        try:
            assert python.stderr
            assert any(line.endswith(b"%\n") for line in python.stderr)
            [child] = Path(f"/proc/{python.pid}/task/{python.pid}/children").read_text().split()
            assert any(tmp_path.iterdir())
        finally:
            python.send_signal(stop)
        began = time.monotonic()
        rest = python.stderr.read()  # ends only when the command, which shares it, has ended too
    assert time.monotonic() - began < 10
    assert (b"KeyboardInterrupt" in rest) == (stop == signal.SIGINT)
    assert stop == signal.SIGKILL or not Path("/proc", child).exists()
    assert not any(tmp_path.iterdir())
