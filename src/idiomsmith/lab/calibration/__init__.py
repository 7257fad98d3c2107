"""Fitting the weights and thresholds of a model folder from labels. It needs no PyTorch."""
