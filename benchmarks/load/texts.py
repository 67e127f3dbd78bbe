"""Invented support work. Only its lengths and its variety matter."""

from random import Random

_GOODS = [
    "kettle",
    "lamp",
    "desk",
    "chair",
    "blender",
    "jacket",
    "tent",
    "monitor",
    "bicycle",
    "rug",
    "printer",
    "heater",
]
_FAULTS = [
    "arrived two days late",
    "came with a cracked case",
    "was the wrong colour",
    "was charged for twice",
    "stopped working after a week",
    "is missing its manual",
    "went to the old address",
]
_WISHES = ["a refund", "a replacement", "a repair", "a voucher", "a new invoice", "a collection"]

RULEBOOK = "".join(
    f"- When a {good} {fault}, look up the order and offer {wish}.\n"
    for good, fault, wish in zip(_GOODS * 3, _FAULTS * 6, _WISHES * 6, strict=False)
)


def episode(random: Random) -> str:
    good, other = random.sample(_GOODS, 2)
    return (
        f"The customer wrote that the {good} of order {random.randrange(10_000)} "
        f"{random.choice(_FAULTS)}, and asked for {random.choice(_WISHES)}. They had bought a "
        f"{other} before, which {random.choice(_FAULTS)}. We offered {random.choice(_WISHES)}."
    )


def question(random: Random) -> str:
    return f"My {random.choice(_GOODS)} {random.choice(_FAULTS)}. What happens now?"


def rule(random: Random) -> str:
    return f"- Shelf {random.randrange(10_000)} holds each returned {random.choice(_GOODS)}."
