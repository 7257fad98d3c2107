"""The experiments of Zhou, Zeng, Gong and Bhat (2023)."""
