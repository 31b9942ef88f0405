"""A sample that was drawn from a whole network."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """A sample with its design, which any function takes in place of the ties.

    The frames are for reading: to analyse changed ones, pass them as arguments.

    Attributes:
        ties: The observed ties.
        nodes: The roster. Where the design draws nodes, the column `sampled` marks them.
    """

    ties: pd.DataFrame
    nodes: pd.DataFrame
    _folder: bytes
    _originals: dict[str, Any] = field(default_factory=dict)

    @property
    def sampled(self) -> "pd.Series[Any]":
        """The ids of the sampled nodes, where the design draws nodes."""
        return self.nodes["id"][self.nodes["sampled"] == 1]

    def __repr__(self) -> str:
        return f"<Sample: {len(self.ties):,} ties among {len(self.nodes):,} nodes>"
