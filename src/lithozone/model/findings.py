"""What we tell the user about their data: findings, and the one error for bad input."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["note", "warning", "error"]


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the bad value and the remedy."""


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
