"""The Laplace–Beltrami spectrum of the shape that points lie on, and clusters from a spectrum."""
