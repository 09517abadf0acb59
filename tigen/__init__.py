"""A cross-compiler and verifier of dice games for the TI-99/4A.

The names here, with `tigen.schema` and `tigen.spec`, are the public API. Each is imported when it is first used, so
that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "api.building": ("BuildResult", "build"),
    "api.checking": ("CheckResult", "check"),
    "api.converting": ("convert", "list_program"),
    "api.disks": ("add_to_disk", "check_disk", "get_from_disk", "list_disk", "new_disk", "remove_from_disk"),
    "api.loading": ("Loaded", "load"),
    "api.optimising": ("optimise",),
    "api.playing": ("play",),
    "api.profiling": ("profile",),
    "api.running": ("RunResult", "run"),
    "api.saving": ("save",),
    "api.simulating": ("simulate",),
    "api.starting": ("new_spec",),
    "api.verifying": ("playthrough", "verify_game", "write_reports"),
    "basic.dialect": ("Dialect",),
    "errors": ("Diagnostic", "TigenError"),
    "schema.loading": ("bundled_games", "load_spec"),
    "verify.results": ("Verification",),
}

if TYPE_CHECKING:
    from tigen.api.building import BuildResult as BuildResult
    from tigen.api.building import build as build
    from tigen.api.checking import CheckResult as CheckResult
    from tigen.api.checking import check as check
    from tigen.api.converting import convert as convert
    from tigen.api.converting import list_program as list_program
    from tigen.api.disks import add_to_disk as add_to_disk
    from tigen.api.disks import check_disk as check_disk
    from tigen.api.disks import get_from_disk as get_from_disk
    from tigen.api.disks import list_disk as list_disk
    from tigen.api.disks import new_disk as new_disk
    from tigen.api.disks import remove_from_disk as remove_from_disk
    from tigen.api.loading import Loaded as Loaded
    from tigen.api.loading import load as load
    from tigen.api.optimising import optimise as optimise
    from tigen.api.playing import play as play
    from tigen.api.profiling import profile as profile
    from tigen.api.running import RunResult as RunResult
    from tigen.api.running import run as run
    from tigen.api.saving import save as save
    from tigen.api.simulating import simulate as simulate
    from tigen.api.starting import new_spec as new_spec
    from tigen.api.verifying import playthrough as playthrough
    from tigen.api.verifying import verify_game as verify_game
    from tigen.api.verifying import write_reports as write_reports
    from tigen.basic.dialect import Dialect as Dialect
    from tigen.errors import Diagnostic as Diagnostic
    from tigen.errors import TigenError as TigenError
    from tigen.schema.loading import bundled_games as bundled_games
    from tigen.schema.loading import load_spec as load_spec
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
