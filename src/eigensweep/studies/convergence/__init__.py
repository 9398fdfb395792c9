"""The `convergence` study: errors against the continuum over sizes and seeds."""
