# The shipped sweep, carried on to a million points. A few minutes on two cores.
trials: 30
sizes: [32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576]

studies:
  large: {kind: convergence, domain: box, eigenvectors: 4}
