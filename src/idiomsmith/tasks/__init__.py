"""One module per verb, and what they share."""
