"""How the console is equipped, and what is to be recorded of a run."""

from dataclasses import dataclass
from enum import Flag, auto

from tigen.basic.dialect import Dialect


@dataclass(frozen=True)
class Setup:
    """`spare` is memory that no console has, for measuring a program that does not fit."""

    dialect: Dialect
    ram32k: bool = False
    disk: bool = False
    spare: int = 0

    @property
    def extended(self) -> bool:
        return self.dialect is Dialect.XB

    @property
    def expanded(self) -> bool:
        """Whether the program and its numbers live in the 32K expansion, which TI BASIC cannot use."""
        return self.ram32k and self.extended


class Watch(Flag):
    """Each of these is built into the translation, so that a run pays only for those that it asks for."""

    NOTHING = 0
    WRITES = auto()
    COVERAGE = auto()
    PROFILE = auto()
