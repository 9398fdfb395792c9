# Under an uneven density each normalisation has a limit of its own, and is compared with it.
# Only density_corrected recovers the plain Laplacian.
sampler: nonuniform
normalization: [unnormalized, symmetric, random_walk, density_corrected, sinkhorn]
bandwidth_factor: 1.5
trials: 10
sizes: [512, 2048, 8192, 32768]
size: 16384

studies:
  normalizations: {kind: convergence}
  uneven modes: {kind: modes, finite_elements: true}
