# yaml-language-server: $schema=schema.json
# README.md in this folder lists every key. Change one and run again: only what is new is computed.

# Top-level keys are defaults for every study that takes them.
seed: 0
trials: 30 # random graphs at each size
sizes: [32, 64, 128, 256, 512, 1024] # numbers of points, m
bandwidth_factor: 1 # C in epsilon = C ln(m)^(3/4) / sqrt(m); a list such as [1, 1.5] is swept

# Each study writes to results/<its name>/.
studies:
  convergence: {kind: convergence, domain: box, eigenvectors: 4}
  box: {kind: modes, domain: box, size: 2048, show: [1, 2, 3, 4]}
  lshape: {kind: modes, domain: lshape, size: 8192, show: [7, 8, 9, 10]}
