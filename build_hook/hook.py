"""Hatch's way in. It runs for a wheel and for an editable install, wherever the source is from."""

import sys
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GeneratedData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        # The readers of plays need few libraries, but `corpora/__init__.py` imports them all.
        if spec := find_spec("corpora"):
            sys.modules["corpora"] = module_from_spec(spec)
        from build_hook.generate import DICTIONARY, PLAYS, generate

        generate(Path(self.root))
        build_data["artifacts"] += [f"/{PLAYS}/*", f"/{DICTIONARY}/*"]
