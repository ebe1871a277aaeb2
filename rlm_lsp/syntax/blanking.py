"""Replaces source with spaces, so that what remains keeps its offsets and lines."""

_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blanked(text: bytes) -> bytes:
    return text.translate(_TO_SPACES)


def blank(source: bytearray, start: int, end: int) -> None:
    source[start:end] = source[start:end].translate(_TO_SPACES)
