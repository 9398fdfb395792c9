# Cheng and Wu (arXiv:2101.09875), figure 2. Their exp(−r²/4τ) has ε = cutoff · √(2τ).
trials: 5
sizes: [562, 630, 707, 794, 891, 1000, 1122, 1258, 1412, 1584]
studies:
  cheng wu: {kind: convergence, domain: config/examples/cheng_wu.py:Curve, eigenvectors: 9,
    kernel: gaussian, cutoff: 6, epsilon: {from: 0.08633, to: 0.3378, steps: 80},
    normalization: random_walk, errors: [eigenvalue, l2], guides: []}
