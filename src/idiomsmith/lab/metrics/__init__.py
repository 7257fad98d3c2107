"""The papers' metrics. Each gives statistics per line, so that one bootstrap serves them all."""
