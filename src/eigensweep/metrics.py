"""Distances between sets of eigenvectors. Vectors are columns; no n × n matrix is formed."""

import numpy as np


def unit_columns(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=0)


def commutator_error(computed: np.ndarray, exact: np.ndarray) -> float:
    """‖QQᵀΨΨᵀ − ΨΨᵀQQᵀ‖_F, for any Q and Ψ.

    With [Q Ψ] = U [A B] and U orthonormal, it is the same norm for the small A and B.
    """
    a, b = _coordinates(computed, exact)
    product = a @ (a.T @ b) @ b.T
    return float(np.linalg.norm(product - product.T))


def subspace_error(computed: np.ndarray, exact: np.ndarray) -> float:
    """‖sin Θ‖_F for the principal angles Θ between the two spans."""
    # In these coordinates the first span is that of the leading axes.
    basis = np.linalg.qr(_coordinates(computed, exact)[1]).Q
    return float(np.linalg.norm(basis[computed.shape[1] :]))


def _coordinates(first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
    triangle = np.asarray(np.linalg.qr(np.hstack([first, second]), mode="r"))
    return np.hsplit(triangle, [first.shape[1]])


def aligned(computed: np.ndarray, exact: np.ndarray, groups: list[range]) -> np.ndarray:
    """Rotate each group of computed columns as near as it gets to the exact ones (Procrustes)."""
    result = computed.copy()
    for group in groups:
        left, _, right = np.linalg.svd(computed[:, group].T @ exact[:, group])
        result[:, group] = computed[:, group] @ (left @ right)
    return result
