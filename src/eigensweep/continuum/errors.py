"""How far a trial is from its limit. A new measure is an entry here, and nothing else."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from eigensweep.metrics import commutator_error, subspace_error
from eigensweep.user_code import user_code


@dataclass(frozen=True)
class Trial:
    """A graph's eigenpairs beside the limit's. Vectors are unit columns, with a row per point."""

    points: np.ndarray
    values: np.ndarray
    """Scaled to the continuum."""
    vectors: np.ndarray
    reference_values: np.ndarray
    reference_vectors: np.ndarray
    aligned_vectors: np.ndarray
    """`vectors`, rotated onto the reference's within each eigenspace."""
    ambient_points: np.ndarray
    """`points` after any rotation and noise."""
    epsilon: float
    energies: Callable[[np.ndarray], np.ndarray]
    """From columns e to each eᵀL̂e."""

    @cached_property
    def basis(self) -> np.ndarray:
        """Orthonormal columns with the span of `vectors`, which a random walk's are not."""
        return np.linalg.qr(self.vectors).Q

    @cached_property
    def nonzero(self) -> slice:
        return slice(int(self.reference_values[0] == 0), None)

    @cached_property
    def differences(self) -> np.ndarray:
        """A column for each nonzero eigenvalue."""
        return self.aligned_vectors[:, self.nonzero] - self.reference_vectors[:, self.nonzero]


@dataclass(frozen=True)
class ErrorMeasure:
    title: str
    formula: str
    """In matplotlib's notation."""
    of: Callable[[Trial], float | np.ndarray]
    by_eigenpair: bool = False
    """Whether `of` gives a number for each nonzero eigenvalue. The error is then their mean."""


def _h1(trial: Trial) -> np.ndarray:
    energies = trial.energies(trial.differences).clip(0)
    return np.sqrt(energies / trial.reference_values[trial.nonzero])


# By their names in a config. A table's column adds `_error`.
ERRORS = {
    "commutator": ErrorMeasure(
        "commutator error",
        r"$\|QQ^T\Psi\Psi^T-\Psi\Psi^TQQ^T\|_F$",
        lambda trial: commutator_error(trial.basis, trial.reference_vectors),
    ),
    "subspace": ErrorMeasure(
        "subspace error",
        r"$\|\sin\,\Theta\|_F$",
        lambda trial: subspace_error(trial.basis, trial.reference_vectors),
    ),
    "eigenvalue": ErrorMeasure(
        "eigenvalue error",
        r"$|\hat\lambda_j-\lambda_j|\,/\,\lambda_j$",
        lambda t: np.abs(t.values[t.nonzero] / t.reference_values[t.nonzero] - 1),
        by_eigenpair=True,
    ),
    "l2": ErrorMeasure(
        "L² error",
        r"$\|\tilde q_j-\psi_j\|$",
        lambda trial: np.sqrt(np.vecdot(trial.differences.T, trial.differences.T)),
        by_eigenpair=True,
    ),
    "sup": ErrorMeasure(
        "sup error",
        r"$\sqrt{m}\,\|\tilde q_j-\psi_j\|_\infty$",
        lambda trial: len(trial.points) ** 0.5 * np.abs(trial.differences).max(axis=0),
        by_eigenpair=True,
    ),
    "h1": ErrorMeasure(
        "H¹ error", r"$\|\tilde q_j-\psi_j\|_{\hat L}\,/\,\lambda_j^{1/2}$", _h1, by_eigenpair=True
    ),
}


def own_error(definition: str, trial: Trial) -> float:
    """The user's function gets copies, so that nothing that it does reaches another error."""
    copies: dict[str, Any] = {f.name: copy(getattr(trial, f.name)) for f in fields(trial)}
    return user_code(definition).number(Trial(**copies))
