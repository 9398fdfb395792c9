# Calder and García Trillos (arXiv:1910.13476): nine eigenpairs of the sphere's radius graph.
# Their ε is the least distance of any point to its m^(2/3)-th neighbour. This degree gives its mean.
trials: 100
sizes: [4096, 8192, 16384, 32768]

studies:
  calder:
    kind: convergence
    domain: sphere
    eigenvectors: 9
    degree: m^(2/3) - m^(1/3) * sqrt(ln(m))
    errors: [eigenvalue, l2]
    guides: [-1/6, -1/3]
