"""A verification written out: as text, JSON, JUnit XML or a web page."""
