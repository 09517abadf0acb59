"""Conveyor games, such as Dice Factory: dice are shot into a row above a moving belt, to make hands with it."""

from tigen.families.contract import Family
from tigen.families.conveyor.referee import ConveyorReferee
from tigen.families.conveyor.tables import tables

FAMILY = Family(template="conveyor/main.bas.j2", tables=tables, referee=ConveyorReferee)
