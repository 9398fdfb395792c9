"""Least-norm interpolation in a reproducing kernel Hilbert space."""

from eigensweep.rkhs.functionals import Functionals, averages, derivatives, laplacians, values_at
from eigensweep.rkhs.interpolation import Interpolant, extend, interpolate
from eigensweep.rkhs.radial import Gaussian, Matern, RadialKernel, Wendland

__all__ = [
    "Functionals",
    "Gaussian",
    "Interpolant",
    "Matern",
    "RadialKernel",
    "Wendland",
    "averages",
    "derivatives",
    "extend",
    "interpolate",
    "laplacians",
    "values_at",
]
