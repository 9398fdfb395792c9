"""Embeddings that unroll curved data, as scikit-learn estimators."""

from eigensweep.manifold.hessian import HessianEigenmaps
from eigensweep.manifold.spectral import DiffusionMap, LaplacianEigenmaps
from eigensweep.manifold.unfolding import Unfolding

__all__ = ["DiffusionMap", "HessianEigenmaps", "LaplacianEigenmaps", "Unfolding"]
