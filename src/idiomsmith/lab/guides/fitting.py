"""A linear classifier on the generator's states: discriminant analysis, and a few passes of softmax regression."""

from collections.abc import Sequence

import numpy as np

# All of these were tuned on dev.
_SHRINKAGE = 0.1  # of the covariance that all answers share, towards the identity
_DOUBT = 8  # imagined uses at the centre: the mean of a few says more about their sentences than about the answer
_TEMPERATURE = 5.0  # discriminant analysis takes a state's dimensions for independent evidence, and so is too sure
_EPOCHS, _BATCH, _RATE = 4, 256, 0.5
_NOISE = 1.0  # added to each whitened state, or an answer's few uses would be learnt by heart


def fit(states: np.ndarray, answers: Sequence[str]) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """From states [examples, width] and their answers: the states' centre, and each answer's weights and bias."""
    names, labels, counts = np.unique(answers, return_inverse=True, return_counts=True)
    centre, spread = states.mean(0, np.float32), states.std(0, np.float32) + 1e-3
    standard = (states - centre) / spread
    sums = np.zeros((len(names), states.shape[1]), np.float32)
    np.add.at(sums, labels, standard)
    whitening = _whitening(standard - (sums / counts[:, None]).astype(np.float32)[labels])
    means = (sums @ whitening / (counts[:, None] + _DOUBT)).astype(np.float32)
    weights = means / _TEMPERATURE
    biases = (np.log1p(counts) - (weights * means).sum(1) / 2).astype(np.float32)
    _descend(weights, biases, standard @ whitening, labels)
    rows = np.column_stack([weights @ whitening.T / spread, biases])
    return centre, dict(zip(names.tolist(), rows, strict=True))


def _whitening(residuals: np.ndarray) -> np.ndarray:
    covariance = (1 - _SHRINKAGE) * residuals.T @ residuals / len(residuals) + _SHRINKAGE * np.eye(residuals.shape[1])
    variances, axes = np.linalg.eigh(covariance)
    return (axes / np.sqrt(variances)).astype(np.float32)


def _descend(weights: np.ndarray, biases: np.ndarray, states: np.ndarray, labels: np.ndarray) -> None:
    """In place."""
    random = np.random.default_rng(0)
    for _ in range(_EPOCHS):
        for batch in np.array_split(random.permutation(len(states)), -(-len(states) // _BATCH)):
            noisy = states[batch] + _NOISE * random.standard_normal(states[batch].shape, np.float32)
            logits = noisy @ weights.T + biases
            errors = np.exp(logits - logits.max(1, keepdims=True))
            errors /= errors.sum(1, keepdims=True)
            errors[np.arange(len(batch)), labels[batch]] -= 1
            weights -= _RATE / _BATCH * (errors.T @ noisy)
            biases -= _RATE / _BATCH * errors.sum(0)
