"""Press-your-luck games of one die, such as Pig."""

from tigen.families.contract import Family
from tigen.families.pig.referee import PigReferee
from tigen.families.pig.tables import tables

FAMILY = Family(template="pig/main.bas.j2", tables=tables, referee=PigReferee)
