# Forest kernels and distances of the Dorogovtsev-Goltsev-Mendes graph of generation 3.
studies:
  dgm: {kind: kernels, graph: dgm, beta: [0.1, 1, 10]}
