"""Figures."""

from eigensweep.plots.matrices import hinton

__all__ = ["hinton"]
