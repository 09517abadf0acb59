"""Games whose rules are in their specs, written with ``tigen.rules``."""

from tigen.families.contract import Family
from tigen.families.rules.referee import RulesReferee
from tigen.families.rules.tables import tables

FAMILY = Family(template="rules/main.bas.j2", tables=tables, referee=RulesReferee)
