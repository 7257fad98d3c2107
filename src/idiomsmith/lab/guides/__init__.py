"""Fitting the guides of a trained generator. This needs the inference engine, and not PyTorch."""
