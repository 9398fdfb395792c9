"""Neighbour graphs, weights and Laplacians."""
