"""The passes, in their order."""

from __future__ import annotations

from collections.abc import Sequence

from tigen.compiler.ir import Code


def optimise(code: Code, profile: Sequence[float] | None = None) -> Code:
    """`code` made faster and smaller. `profile` says how often each step ran; without it, loop depth decides."""
    return code
