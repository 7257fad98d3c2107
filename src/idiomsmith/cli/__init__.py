"""The command: parse, call, render."""
