"""What the commands do, as functions: the one layer that joins the others."""
