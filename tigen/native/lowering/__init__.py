"""From a BASIC program to the IR. The same code that lowers a statement also tells the analysis what it does."""
