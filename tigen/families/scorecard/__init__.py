"""Score card games, such as Yachtzee."""

from tigen.families.contract import Family
from tigen.families.scorecard.referee import ScoreCardReferee
from tigen.families.scorecard.tables import tables

FAMILY = Family(template="scorecard/main.bas.j2", tables=tables, referee=ScoreCardReferee)
