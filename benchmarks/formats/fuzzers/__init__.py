"""For each kind of file, an `attempt` that makes a damaged one and raises if it is handled wrongly."""
