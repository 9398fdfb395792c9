# Spherical harmonics from random points. Eigenvalue l (l + 1) is repeated 2 l + 1 times.
domain: sphere
trials: 10
sizes: [512, 2048, 8192, 32768]
size: 16384

studies:
  sphere: {kind: convergence, eigenvectors: 9, kernel: [indicator, gaussian]}
  harmonics: {kind: modes, show: [2, 3, 4, 5, 6, 7, 8, 9]}
