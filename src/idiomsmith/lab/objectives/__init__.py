"""What each part of a model learns: its examples and its loss."""
