# Two drums of different shapes that sound the same (Gordon, Webb and Wolpert).
domain: [drum1, drum2]
boundary: dirichlet
normalization: density_corrected
trials: 6
sizes: [16384, 32768, 65536, 131072, 262144]
size: 65536

studies:
  drums: {kind: convergence, eigenvectors: 5, bandwidth_factor: [1, 1.4, 2]}
  drum modes: {kind: modes}
