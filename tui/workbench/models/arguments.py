"""Recipes from what a person types: sources, and options spelled as at the command line."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from lm import OptionError, Options
from lm.options import OptionValues, check_choice, with_changes
from tui.workbench.models.option_table import OFF, OPTIONS, is_on
from tui.workbench.models.recipe import SETTINGS, Recipe, saved_model_path
from tui.workbench.text import paths


def with_options(recipe: Recipe, typed: Mapping[str, str]) -> Recipe:
    """`off` takes an option away, as does a change that leaves it without meaning."""
    changes: dict[str, Any] = {}
    for flag, text in typed.items():
        check_choice("option", flag, list(OPTIONS))
        changes[OPTIONS[flag].name] = None if text == OFF else OPTIONS[flag].parse(text)
    fields = {
        name: changes.pop(name) or getattr(Recipe, name) for name in SETTINGS if name in changes
    }
    kept = with_changes(recipe.options, changes)
    if not any(map(saved_model_path, recipe.sources)):  # a saved model has defaults of its own
        Options(**kept)
    return replace(recipe, options=kept, **fields)


def with_sources(recipe: Recipe, sources: list[str]) -> Recipe:
    """The order and the smoothing carry over to another corpus. A saved model has its own."""
    if "-" in sources:
        raise OptionError("standard input is the keyboard here, so it cannot be a source too")
    carried = () if any(map(saved_model_path, sources)) else ("order", "smoothing")
    options = {name: value for name, value in recipe.options.items() if name in carried}
    return Recipe(tuple(sources), options=cast(OptionValues, options))


def split_arguments(text: str) -> tuple[list[str], dict[str, str]]:
    """The plain words, and the `--name value` pairs. One existing path needs no quotes."""
    if paths.exists(text):
        return [text], {}
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":  # a backslash there is part of a path
        lexer.escape = ""
    try:
        words = iter(list(lexer))
    except ValueError:
        raise OptionError(f"found no file {text!r}, or a quotation mark is not closed") from None
    names, options = [], {}
    for word in words:
        flag, equals, value = word.removeprefix("--").partition("=")
        if not word.startswith("--"):
            names.append(word)
        elif not equals and flag in OPTIONS and OPTIONS[flag].kind is is_on:
            options[flag] = "on"
        elif not (value := value if equals else next(words, "")):
            raise OptionError(f"--{flag} needs a value")
        else:
            options[flag] = value
    return names, options


def quoted(word: str) -> str:
    """As `split_arguments` needs it. Unlike a shell's quoting, it leaves Hangul as it is."""
    return shlex.quote(word) if set(word) & set(" '\"\\") else word


def revised(recipe: Recipe, text: str) -> Recipe:
    """From such text as `romeo --order 2`, or just `--order 2`."""
    sources, options = split_arguments(text)
    return with_options(with_sources(recipe, sources) if sources else recipe, options)


def path_of(text: str) -> Path:
    words, options = split_arguments(text) if text[:1] in "'\"" else ([text], {})
    if options or len(words) != 1:
        raise OptionError("give one file")
    return paths.expanded(words[0])
