"""The errors and warnings of the package."""

import inspect
import warnings


class UnsampleError(ValueError):
    """The data could not be read or analysed. The message gives the cause and a remedy."""


class OptionError(UnsampleError):
    """An argument is missing, out of range, or at odds with another."""


class UnsampleWarning(UserWarning):
    """Something about the data or the result should be looked into."""


def warn(message: str) -> None:
    """Warns at the caller's own line, however deep in the package this is called."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UnsampleWarning, stacklevel=level)
