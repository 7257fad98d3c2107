"""Reproducing the papers: a runner and report pieces that both share, and each paper's rows."""
