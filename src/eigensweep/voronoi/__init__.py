"""Graphs weighted by Voronoi cells: in a domain, on a cloud of points, or on a mesh."""
