# Short edges are noisy and long ones blur: which rule for epsilon gives the best eigenvectors?
trials: 20
sizes: [512, 2048, 8192, 32768]
size: 4096

studies:
  factor: {kind: convergence, bandwidth_factor: [0.7, 1, 1.5, 2.2]}
  exponent: {kind: convergence, bandwidth_exponent: [0.8, 0.9, 1]}
  pictures: {kind: modes, bandwidth_factor: [0.5, 1, 3], show: [2, 3, 4, 5]}
