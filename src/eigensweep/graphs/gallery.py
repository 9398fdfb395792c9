"""Built-in graphs. Each node has a planted `role`, where the graph has such."""

from collections.abc import Callable

import networkx as nx

# Node 0 of each shape is tied to the cycle.
_SHAPES = {
    "house": (nx.house_graph, ["tied floor", "floor", "near eave", "far eave", "roof"]),
    "fan": (
        lambda: nx.Graph([*nx.path_graph(range(1, 6)).edges, *nx.star_graph(5).edges]),
        ["hub", "end", "inner", "middle", "inner", "end"],
    ),
    "star": (lambda: nx.star_graph(5), ["hub", *["leaf"] * 5]),
}


def shapes_on_a_cycle(shapes: list[str]) -> nx.Graph:
    """One shape at every third node of a cycle."""
    graph = nx.cycle_graph(3 * len(shapes))
    nx.set_node_attributes(graph, "cycle", "role")
    for place, shape in enumerate(shapes):
        (make, roles), first = _SHAPES[shape], len(graph)
        graph.add_nodes_from(
            (first + i, {"role": f"{shape} {role}"}) for i, role in enumerate(roles)
        )
        graph.add_edges_from(
            [(3 * place, first), *((first + a, first + b) for a, b in make().edges)]
        )
        graph.nodes[3 * place]["role"] = f"cycle at a {shape}"
    return graph


def barbell(clique: int = 10, chain: int = 11) -> nx.Graph:
    graph = nx.barbell_graph(clique, chain)
    for node in graph:
        steps = min(node, len(graph) - 1 - node) - clique + 1
        graph.nodes[node]["role"] = "clique" if steps < 0 else f"chain {steps}" if steps else "gate"
    return graph


def mirrored_karate() -> nx.Graph:
    """Two copies of Zachary's club, tied at the instructors. A node's role is that of its twin."""
    club = nx.Graph(nx.karate_club_graph().edges)
    # Members with the same friends, or the same place in a symmetry, share a role.
    nx.set_node_attributes(club, dict(club.degree), "role")
    shapes = nx.weisfeiler_lehman_subgraph_hashes(club, node_attr="role", iterations=4)
    first = {shapes[node][-1]: node for node in sorted(club, reverse=True)}
    nx.set_node_attributes(club, {n: f"member {first[shapes[n][-1]]}" for n in club}, "role")
    graph = nx.union(club, nx.relabel_nodes(club, lambda node: node + 34))
    graph.add_edge(0, 34)
    return graph


GALLERY: dict[str, Callable[[], nx.Graph]] = {
    "barbell": barbell,
    "houses": lambda: shapes_on_a_cycle(["house"] * 10),
    "fans": lambda: shapes_on_a_cycle(["fan"] * 10),
    "stars": lambda: shapes_on_a_cycle(["star"] * 10),
    "varied": lambda: shapes_on_a_cycle(["house", "fan", "star"] * 4),
    "karate": mirrored_karate,
    "dgm": lambda: nx.dorogovtsev_goltsev_mendes_graph(3),
}
