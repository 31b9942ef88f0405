import io
import subprocess
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import pandas as pd
import pytest

import unsample
from unsample._process import find_command

matplotlib.use("agg")


@dataclass
class Village:
    """The demo, as a folder and as frames."""

    folder: Path
    survey: pd.DataFrame
    roster: pd.DataFrame
    ties: pd.DataFrame
    sampled: list[str]

    def command(self, *words: str) -> pd.DataFrame:
        """Returns the CSV that the command itself prints in the folder."""
        text = subprocess.check_output([find_command(), *words, "--quiet"], cwd=self.folder, encoding="utf-8")
        return pd.read_csv(io.StringIO(text), float_precision="round_trip").fillna({"note": ""})


@pytest.fixture(scope="session")
def village(tmp_path_factory: pytest.TempPathFactory) -> Village:
    folder = unsample.demo(output=tmp_path_factory.mktemp("village"), quiet=True)
    survey, roster, ties, sampled = (
        pd.read_csv(folder / f"{name}.csv") for name in ("survey", "roster", "ties", "sampled")
    )
    return Village(folder, survey, roster, ties, sampled["id"].tolist())


def assert_same(result: pd.DataFrame, expected: pd.DataFrame) -> None:
    """Compares the values exactly, whatever their types."""
    assert len(expected) > 0
    pd.testing.assert_frame_equal(pd.DataFrame(result), pd.DataFrame(expected), check_dtype=False, check_exact=True)
