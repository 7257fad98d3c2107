"""The six baselines of the PIE paper."""
