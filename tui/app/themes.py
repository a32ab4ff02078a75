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
    variables={
        "text-primary": "#87afff",
        "text-secondary": "#af87d7",
        "text-accent": "#ffaf5f",
        "primary-muted": "#005f87",
        "success-muted": "#005f00",
        "warning-muted": "#5f5f00",
        "error-muted": "#870000",
    },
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
    variables={
        "text-primary": "#005faf",
        "text-secondary": "#875faf",
        "text-accent": "#af5f00",
        "primary-muted": "#afd7ff",
        "success-muted": "#d7ffd7",
        "warning-muted": "#ffffaf",
        "error-muted": "#ffafaf",
    },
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
    inks = ("ansi_green", "ansi_default", "ansi_yellow", "ansi_red")
    return {
        **{f"ink-{n}": ink if theme.ansi else known["foreground"] for n, ink in enumerate(inks)},
        "frame": "ansi_default" if theme.ansi else f"{known['foreground']} 25%",
        "highlight": "ansi_default" if theme.ansi else known["primary-muted"],
        **{
            f"shade-{surprise}": "ansi_default" if theme.ansi else known[name]
            for surprise, name in enumerate(shades)
        },
    }
