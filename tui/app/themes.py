"""Quoth's own themes, and the choice of one that the terminal can show."""

import os

from textual.theme import Theme

# All from the 256-colour palette, which is what most SSH sessions get.
DARK = Theme(
    "quoth",
    primary="#87afff",
    secondary="#af87d7",
    accent="#ffaf5f",
    warning="#ffd75f",
    error="#ff5f5f",
    success="#87d787",
    foreground="#dadada",
    background="#1c1c1c",
    surface="#262626",
    panel="#303030",
    variables={"text-primary": "#87afff", "text-accent": "#ffaf5f", "text-secondary": "#af87d7"},
)
LIGHT = Theme(
    "quoth-light",
    primary="#005faf",
    secondary="#875faf",
    accent="#af5f00",
    warning="#af8700",
    error="#d70000",
    success="#008700",
    foreground="#262626",
    background="#ffffff",
    surface="#eeeeee",
    panel="#e4e4e4",
    dark=False,
    variables={"text-primary": "#005faf", "text-accent": "#af5f00", "text-secondary": "#875faf"},
)
# The terminal's own colours, on a dark or a light background. Dark blue is illegible on black.
TERMINAL = Theme(
    "terminal",
    ansi=True,
    primary="ansi_cyan",
    secondary="ansi_magenta",
    accent="ansi_yellow",
    warning="ansi_yellow",
    error="ansi_red",
    success="ansi_green",
    foreground="ansi_default",
    background="ansi_default",
    variables={"ansi-background": "ansi_black", "ansi-foreground": "ansi_white"},
)
OWN = (DARK, LIGHT, TERMINAL)


def default_for(colour_system: str | None) -> str:
    return DARK.name if colour_system in ("256", "truecolor") else TERMINAL.name


def colour_is_refused() -> bool:
    return bool(os.environ.get("NO_COLOR"))


def variables_for(theme: Theme, known: dict[str, str]) -> dict[str, str]:
    """What the stylesheet needs beyond Textual's own. Sixteen colours have no shades to spare."""
    shades = ("success-muted", "panel", "warning-muted", "error-muted")
    return {
        "frame": "ansi_default" if theme.ansi else f"{known['foreground']} 25%",
        "highlight": "ansi_default" if theme.ansi else known["primary-muted"],
        "highlight-style": "reverse" if theme.ansi else "none",
        **{
            f"shade-{surprise}": "ansi_default" if theme.ansi else known[name]
            for surprise, name in enumerate(shades)
        },
    }
