# GraphWave finds planted roles exactly. How much of that survives random extra edges?
studies:
  houses: {kind: roles, graph: houses}
  noisy: {kind: roles, graph: varied, extra_edges: [0, 12]}
