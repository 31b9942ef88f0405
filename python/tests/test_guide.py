"""The code that the manual shows must run."""

import re
from pathlib import Path

import pytest

import unsample

REPOSITORY = Path(__file__).parents[2]


def run_page(page: str) -> None:
    blocks = re.findall(r"```python\n(.*?)```", (REPOSITORY / page).read_text(encoding="utf-8"), re.DOTALL)
    exec(compile("\n".join(blocks), page, "exec"), {})


def test_guide(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.chdir(tmp_path)
    run_page("python/README.md")
    assert "Formula: outcome ~ degree + age" in capsys.readouterr().out
    assert (tmp_path / "village.html").stat().st_size > 0


def test_readme(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(unsample.demo(output=tmp_path))
    run_page("README.md")
