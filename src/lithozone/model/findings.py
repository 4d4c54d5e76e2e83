"""What we tell the user about their data: findings, and the errors for bad input."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["note", "warning", "error"]


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the bad value and the remedy."""


class MissingData(InputError):
    """The field is sound, but lacks the data that a step needs, such as wells with tops.

    A run of every step skips the step and says why. Any other ``InputError`` stops the run.
    """


@dataclass(frozen=True)
class Finding:
    """Something in the data that the user should know about, and what was done about it.

    ``kind`` is a short, stable phrase such as ``"undeclared null"``; findings are grouped by it.
    A ``note`` records a choice or a safe repair, a ``warning`` something that may change results,
    and an ``error`` a file or well that was left out.
    """

    kind: str
    message: str
    severity: Severity = "warning"
    well: str | None = None
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        source = self.file if self.line is None else f"{self.file}, line {self.line}"
        return ": ".join(part for part in (self.well, source, self.message) if part)


def counted(number: int, noun: str) -> str:
    """Return, say, "1 well" or "1,850 wells"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
