"""What a sampled network leaves unseen: likely ties, degrees and statistics, with intervals.

Each command of `unsample` is a function here, with the same options. An argument that the
command reads from a file also takes a pandas or polars frame, a list of ids, a networkx or
igraph graph, or a NumPy or SciPy matrix. Ids come back in the type in which they were given.

    unsample.stats(ties, sampled=ids, population=900)
"""

from ._commands import *  # noqa: F403
from ._commands import __all__ as _functions
from ._errors import OptionError, UnsampleError, UnsampleWarning
from ._results import Degrees, Evaluation, Findings, Fit, Report, Result
from ._sample import Sample

__all__ = [
    "Degrees",
    "Evaluation",
    "Findings",
    "Fit",
    "OptionError",
    "Report",
    "Result",
    "Sample",
    "UnsampleError",
    "UnsampleWarning",
]
__all__ += _functions
