# The first nine nonzero Neumann eigenvalues of the L-shape, with error bars, from graphs alone.
# Correcting for density removes most of the scatter between trials.
trials: 8
sizes: [16384, 32768, 65536, 131072, 262144, 524288]

studies:
  lshape spectrum:
    kind: convergence
    domain: lshape
    eigenvectors: 10
    normalization: density_corrected
    bandwidth_factor: [1.5, 2.2, 3.2]
