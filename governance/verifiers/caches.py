"""What the verifiers and the text tools keep in memory between checks."""

from governance.verifiers import contradiction
from memory.text import line_vectors, terms
from memory.text.detectors import names


def forget() -> None:
    """Drop every word and vector that they hold in this process, as after an erasure."""
    contradiction.forget()
    line_vectors.forget()
    names.forget()
    terms.forget()
