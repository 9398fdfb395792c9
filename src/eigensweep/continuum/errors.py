"""How far a trial is from its limit. A new measure is an entry here, and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigensweep.metrics import commutator_error, subspace_error


@dataclass(frozen=True)
class Trial:
    """A graph's eigenpairs beside the limit's. Vectors are unit columns, with a row per point."""

    points: np.ndarray
    values: np.ndarray
    """Scaled to the continuum."""
    vectors: np.ndarray
    reference_values: np.ndarray
    reference_vectors: np.ndarray

    @cached_property
    def basis(self) -> np.ndarray:
        """Orthonormal columns with the span of `vectors`, which a random walk's are not."""
        return np.linalg.qr(self.vectors).Q


@dataclass(frozen=True)
class ErrorMeasure:
    title: str
    formula: str
    """In matplotlib's notation."""
    of: Callable[[Trial], float]


# By the name of the column.
ERRORS = {
    "commutator_error": ErrorMeasure(
        "commutator error",
        r"$\|QQ^T\Psi\Psi^T-\Psi\Psi^TQQ^T\|_F$",
        lambda trial: commutator_error(trial.basis, trial.reference_vectors),
    ),
    "subspace_error": ErrorMeasure(
        "subspace error",
        r"$\|\sin\,\Theta\|_F$",
        lambda trial: subspace_error(trial.basis, trial.reference_vectors),
    ),
}
