"""The edges in GML, GraphML, GEXF and Pajek files.

NetworkX reads GML. It loses GraphML's nested graphs and defaults, refuses edges of mixed direction,
and merges Pajek's nodes of one name, so the XML formats go to ElementTree and Pajek's lists to csv.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from scipy import sparse

from eigensweep.io.columns import Table
from eigensweep.io.edges import Edges, choose_weight, require_nodes, take_weights
from eigensweep.io.files import UnknownFormat, listed, unused


class Network(NamedTuple):
    names: dict[Any, Any]
    """Of each node, by its key in the file."""
    edges: list[tuple[Any, Any, dict[str, Any]]]
    is_directed: bool
    notes: list[str]
    """What is left out, besides the edges' attributes."""


def network_edges(network: Network, weight: str) -> Edges:
    """`weight` is the user's `weight_column`."""
    labels = {key: unicodedata.normalize("NFC", str(name)) for key, name in network.names.items()}
    uses = Counter(labels.values())
    ids = [name if uses[name] == 1 else f"{name} ({key})" for key, name in labels.items()]
    places = {key: place for place, key in enumerate(labels)}
    if not network.edges:
        raise ValueError("it has no edges")
    try:
        ends = np.array([(places[a], places[b]) for a, b, _ in network.edges], np.int32)
    except KeyError as error:
        raise ValueError(f"an edge names the node {error}, which it does not list") from None
    edges = Edges(ids, ends[:, 0], ends[:, 1], None, [], network.is_directed)

    keys = list(dict.fromkeys(key for *_, values in network.edges for key in values))
    cells = ([str(values.get(key, "")).strip() for *_, values in network.edges] for key in keys)
    table = Table(keys, [pa.chunked_array([column]) for column in cells], edges.name)
    choices = [place for place, key in enumerate(keys) if key != "label"]
    place = choose_weight(table, choices, weight, "attribute")
    edges.weights, edges.notes = take_weights(table, place, optional=True)
    edges.notes += [table.unused([i for i in range(len(keys)) if i != place]), *network.notes]
    if len(uses) < len(ids):
        edges.notes.append("nodes of one name told apart by their numbers")
    return edges


def _node_attributes(names: Iterable[str]) -> list[str]:
    others = list(dict.fromkeys(names))
    return [f"nodes' attributes {unused(others)}"] if others else []


def gml(text: str) -> Network:
    import networkx as nx

    # NetworkX reads 1e-05 as 1, knows INF and NAN only in capitals, and refuses an edge that
    # comes twice unless told to expect it.
    text = re.sub(
        r'"[^"]*"|(?<=\s)(?:([-+]?\d+)(?=[eE][-+]?\d)|([-+]?Inf\b|NaN\b))',
        lambda m: m[0].upper() if m[2] else m[0] + ".0" * bool(m[1]),
        text,
    )
    if not re.search(r"\bmultigraph\s+1", text):
        text = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label="id")
    except nx.NetworkXError as error:
        raise ValueError(str(error)) from None
    nodes = graph.nodes.items()
    names = {node: data.pop("label" if "label" in data else "name", node) for node, data in nodes}
    notes = _node_attributes(key for _, data in nodes for key in data)
    return Network(names, list(graph.edges(data=True)), graph.is_directed(), notes)


def xml(text: str) -> Network:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"it is not valid XML: {error}") from None
    kind = root.tag.rpartition("}")[2]
    if kind not in ("graphml", "gexf"):
        raise UnknownFormat
    if len(graphs := root.findall("{*}graph")) != 1:
        raise ValueError(f"it holds {len(graphs)} graphs, and must hold one")
    if root.find(".//{*}hyperedge") is not None:
        raise ValueError("it has hyperedges")

    def declared(owner: str) -> list[ElementTree.Element]:
        keys = [key for key in root.iterfind("{*}key") if key.get("for", "all") in (owner, "all")]
        return keys + root.findall(f".//{{*}}attributes[@class='{owner}']/{{*}}attribute")

    def title(key: ElementTree.Element) -> str:
        return key.get("attr.name") or key.get("title") or key.get("id", "")

    titles = {key.get("id"): title(key) for key in declared("edge")}
    defaults = {title(k): value for k in declared("edge") if (value := k.findtext("{*}default"))}
    edges = []
    for edge in root.iterfind(".//{*}edge"):
        values = defaults | {key: edge.attrib[key] for key in ("weight",) if key in edge.attrib}
        for item in (*edge.iterfind("{*}data"), *edge.iterfind(".//{*}attvalue")):
            key = item.get("key") or item.get("for") or item.get("id", "")
            values[titles.get(key, key)] = item.get("value", item.text or "")
        edges.append((edge.get("source"), edge.get("target"), values))
    names = {n.get("id"): n.get("label") or n.get("id") for n in root.iterfind(".//{*}node")}
    if kind == "graphml":  # which NetworkX and igraph let name a node in an edge alone
        names |= {end: end for edge in edges for end in edge[:2] if end and end not in names}
    direction = graphs[0].get("edgedefault") or graphs[0].get("defaultedgetype")
    notes = _node_attributes(map(title, declared("node")))
    return Network(names, edges, direction == "directed", notes)


def pajek(text: str) -> Network:
    names: dict[int, Any] = {}
    edges: list[tuple[Any, Any, dict[str, Any]]] = []
    is_directed, skipped, relations, shift = False, list[str](), list[str](), 0
    _, *parts = re.split(r"(?m)^ *\*(\w+)(.*)", re.sub(r"(?m)^%.*", "", text.replace("\t", " ")))
    for section, counts, body in zip(*[iter(parts)] * 3, strict=True):
        lines = filter(None, map(str.strip, body.split("\n")))
        rows = list(csv.reader(lines, delimiter=" ", skipinitialspace=True))
        is_directed |= section.lower().startswith(("arcs", "matrix")) and bool(rows)
        relations += re.findall(r'^ *:\d+ +"(.*)"', counts)
        match section.lower():
            case "partition" | "vector" | "permutation" | "cluster" | "hierarchy":
                skipped.append(f"*{section}{counts}")
            case "vertices" if skipped and rows and len(rows[0]) == 1:
                pass  # the values of such a section
            case "vertices" if names:
                raise ValueError("it holds several networks. Save one to a file of its own")
            case "vertices":
                # With two kinds of node, the number of the first kind follows.
                size, shift, *_ = map(int, [*re.findall(r"\d+", counts), 0])
                require_nodes(size)
                names = {number: number for number in range(1, size + 1)}
                names |= {int(row[0]): row[1] for row in rows if len(row) > 1}
            case "edges" | "arcs":
                for a, b, *rest in rows:  # a weight, and then how to draw the edge, as in `c Blue`
                    has_weight = rest and not (rest[0].isalpha() and rest[1:])
                    edges.append((int(a), int(b), {"weight": rest[0]} if has_weight else {}))
            case "edgeslist" | "arcslist":
                edges += [(int(a), int(b), {}) for a, *others in rows for b in others]
            case "matrix":
                shape = shift or len(names), len(names) - shift
                entries = np.array([cell for row in rows for cell in row], float)
                if entries.size != shape[0] * shape[1]:
                    raise ValueError(f"its matrix is not {shape[0]} × {shape[1]}, as it declares")
                found = sparse.dok_array(entries.reshape(shape)).items()
                edges += [(i + 1, j + 1 + shift, {"weight": value}) for (i, j), value in found]
            case other if other != "network":
                raise ValueError(f"its section *{section} is not read")
    relations = list(dict.fromkeys(relations))
    joined = f"the relations {listed(relations)} taken together" * (len(relations) > 1)
    return Network(names, edges, is_directed, [unused(skipped), joined])
