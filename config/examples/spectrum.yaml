# The spectrum of a shape, from points on it alone, and that of a network with its clusters.
studies:
  roll: {kind: spectrum, points: swiss_hole, eigenvectors: 9}
  club: {kind: spectrum, graph: karate, eigenvectors: 9}
