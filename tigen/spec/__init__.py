"""The bundled specs, one module a game, each with a ``SPEC``."""

from pathlib import Path

# A wheel holds the specs in this folder; a checkout keeps them in spec/, beside the package.
_here = Path(__file__).parent
if not (_here.parent / "templates").is_dir():
    __path__.append(str(_here.parent.parent / "spec"))
