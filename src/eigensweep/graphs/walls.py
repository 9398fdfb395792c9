"""Remove the edges that leave a domain."""

import numpy as np
from scipy import sparse

from eigensweep.geometry.domain import Domain
from eigensweep.graphs.adjacency import from_edges
from eigensweep.graphs.graph import Graph
from eigensweep.graphs.pruned import pruned
from eigensweep.threads import spans


def confined(graph: Graph, points: np.ndarray, domain: Domain, longest: float) -> Graph:
    """`points` are in the graph's order, and no edge is longer than `longest`."""
    depths = domain.depth(points, longest)
    near = np.flatnonzero(depths < longest)
    edges = sparse.triu(graph.subgraph(near).adjacency(), format="coo")
    first, second = near[edges.row], near[edges.col]
    # An edge can reach the boundary only if it is as long as the depths of its ends together.
    lengths = np.linalg.norm(points[first] - points[second], axis=1)
    doubtful = np.flatnonzero(lengths >= depths[first] + depths[second])
    leaves = np.zeros(len(first), dtype=bool)
    for span in spans(len(doubtful)):
        batch = doubtful[span]
        leaves[batch] = ~domain.holds(points[first[batch]], points[second[batch]])
    return pruned(graph, from_edges(first[leaves], second[leaves], edges.data[leaves], graph.size))
