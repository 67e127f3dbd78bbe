"""What the verifiers keep in memory between checks."""

from governance.verifiers import contradiction
from memory.text import gdi, names


def forget() -> None:
    """Drop every word and vector that this process's verifiers hold, as after an erasure."""
    contradiction.forget()
    gdi.forget()
    names.forget()
