"""Model folders, input formats and the int8 run time."""
