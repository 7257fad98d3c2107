"""Evaluation by people: blind sheets for raters, and the statistics of their ratings."""
