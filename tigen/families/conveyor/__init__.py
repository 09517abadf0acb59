"""Conveyor games, such as Dice Factory: dice are shot into a row above a moving belt, to make hands with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tigen.basic.dialect import Dialect
from tigen.families.contract import Family, Referee

if TYPE_CHECKING:
    from tigen.families.conveyor.schema import ConveyorSpec


# Both halves are imported late, so that a spec loads neither, and neither loads the other.
def _tables(spec: ConveyorSpec, dialect: Dialect) -> Mapping[str, Any]:
    from tigen.families.conveyor.tables import template_variables

    return template_variables(spec, dialect)


def _referee(spec: ConveyorSpec, dialect: Dialect) -> Referee[Any]:
    from tigen.families.conveyor.referee import ConveyorReferee

    return ConveyorReferee(spec, dialect)


FAMILY = Family(template="conveyor/main.bas.j2", tables=_tables, referee=_referee)
