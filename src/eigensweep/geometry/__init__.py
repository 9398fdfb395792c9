"""Domains, sampling and continuum spectra."""
