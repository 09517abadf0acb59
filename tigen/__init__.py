"""A cross-compiler and verifier of dice games for the TI-99/4A.

The names here, with `tigen.schema` and `tigen.spec`, are the public API. Each is imported when it is first used, so
that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "api.builds": ("BuildResult", "build"),
    "api.disks": ("add_to_disk", "check_disk", "get_from_disk", "list_disk", "new_disk", "remove_from_disk"),
    "api.games": ("load_spec", "new_spec"),
    "api.inputs": ("Loaded", "load"),
    "api.outputs": ("save",),
    "api.performance": ("optimise", "profile"),
    "api.programs": (
        "Batch",
        "CheckResult",
        "CompileResult",
        "check",
        "check_all",
        "compile",
        "convert",
        "list_all",
        "list_program",
    ),
    "api.runs": ("RunResult", "play", "run"),
    "api.verification": ("playthrough", "simulate", "verify_game", "write_reports"),
    "basic.dialect": ("Dialect",),
    "errors": ("Diagnostic", "TigenError"),
    "schema.loading": ("bundled_games",),
    "verify.results": ("Verification",),
}

if TYPE_CHECKING:
    from tigen.api.builds import BuildResult as BuildResult
    from tigen.api.builds import build as build
    from tigen.api.disks import add_to_disk as add_to_disk
    from tigen.api.disks import check_disk as check_disk
    from tigen.api.disks import get_from_disk as get_from_disk
    from tigen.api.disks import list_disk as list_disk
    from tigen.api.disks import new_disk as new_disk
    from tigen.api.disks import remove_from_disk as remove_from_disk
    from tigen.api.games import load_spec as load_spec
    from tigen.api.games import new_spec as new_spec
    from tigen.api.inputs import Loaded as Loaded
    from tigen.api.inputs import load as load
    from tigen.api.outputs import save as save
    from tigen.api.performance import optimise as optimise
    from tigen.api.performance import profile as profile
    from tigen.api.programs import Batch as Batch
    from tigen.api.programs import CheckResult as CheckResult
    from tigen.api.programs import CompileResult as CompileResult
    from tigen.api.programs import check as check
    from tigen.api.programs import check_all as check_all
    from tigen.api.programs import compile as compile
    from tigen.api.programs import convert as convert
    from tigen.api.programs import list_all as list_all
    from tigen.api.programs import list_program as list_program
    from tigen.api.runs import RunResult as RunResult
    from tigen.api.runs import play as play
    from tigen.api.runs import run as run
    from tigen.api.verification import playthrough as playthrough
    from tigen.api.verification import simulate as simulate
    from tigen.api.verification import verify_game as verify_game
    from tigen.api.verification import write_reports as write_reports
    from tigen.basic.dialect import Dialect as Dialect
    from tigen.errors import Diagnostic as Diagnostic
    from tigen.errors import TigenError as TigenError
    from tigen.schema.loading import bundled_games as bundled_games
    from tigen.verify.results import Verification as Verification
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"tigen.{home}"), name)
        raise AttributeError(f"module 'tigen' has no attribute {name!r}")

    def __dir__():
        return [*globals(), *__all__]
