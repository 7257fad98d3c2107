"""The experiments of the PIE paper (Zhou, Gong and Bhat 2021)."""
