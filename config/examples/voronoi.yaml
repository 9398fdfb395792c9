# The radius graph beside Voronoi weights, on the same points.
studies:
  side by side:
    kind: convergence
    connect: [radius, voronoi]
    errors: [eigenvalue, subspace]
    guides: [-1]
    sizes: [256, 1024, 4096, 16384]
    trials: 10
  # Voronoi weights have no bandwidth, so sizes alone give estimates with intervals.
  lshape from cells:
    kind: convergence
    connect: voronoi
    domain: lshape
    eigenvectors: 10
    sizes: [2048, 4096, 8192, 16384]
    trials: 8
