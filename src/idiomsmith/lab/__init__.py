"""Trains the tool's models. Needs the `train` extra."""
