"""Makes outside text safe to show. Whatever reaches a terminal goes through here."""

_CONTROL_PICTURES = {code: 0x2400 + code for code in range(0x20)} | {0x7F: 0x2421, 9: ord(" ")}
# C1 controls, line separators, overrides of the writing direction, and lone surrogates.
_UNSAFE = (
    *range(0x80, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),
)
_VISIBLE = _CONTROL_PICTURES | dict.fromkeys(_UNSAFE, 0xFFFD)


def plain(text: str) -> str:
    """One line in which each control character is shown, as ␛ is, and so does nothing."""
    return text if text.isprintable() else text.translate(_VISIBLE)
