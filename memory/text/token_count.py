import math


def estimate_tokens(text: str) -> int:
    """A cautious guess that needs no model's tokenizer: 3.5 ASCII characters, or 1 other, each."""
    ascii_characters = len(text.encode("ascii", errors="ignore"))
    return math.ceil(ascii_characters / 3.5) + len(text) - ascii_characters
