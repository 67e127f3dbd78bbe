_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
}


def image_type(data: bytes | None) -> str:
    """The media type of a picture that is safe to show, going by its bytes. SVG can hold script."""
    return next(
        (kind for start, kind in _SIGNATURES.items() if data and data.startswith(start)), ""
    )
