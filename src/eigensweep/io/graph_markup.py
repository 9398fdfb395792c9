"""The edges in GML, GraphML, GEXF and Pajek files.

NetworkX reads GML. It loses GraphML's nested graphs and defaults, refuses edges of mixed direction,
and merges Pajek's nodes of one name, so the XML formats go to ElementTree and Pajek's lists to csv.
"""

import csv
import re
import unicodedata
from collections import Counter
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa

from eigensweep.io.columns import Table
from eigensweep.io.edge_tables import fill_weights
from eigensweep.io.edges import Edges, choose_weight, require_nodes
from eigensweep.io.files import UnknownFormat, unused


class Network(NamedTuple):
    names: dict[Any, Any]
    """Of each node, by its key in the file."""
    edges: list[tuple[Any, Any, dict[str, Any]]]
    is_directed: bool
    skipped: tuple[str, ...] = ()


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
    edges = Edges(ids, ends[:, 0], ends[:, 1], None, ["no weights"], network.is_directed)

    keys = list(dict.fromkeys(key for *_, values in network.edges for key in values))
    cells = ([str(values.get(key, "")).strip() for *_, values in network.edges] for key in keys)
    table = Table(keys, [pa.chunked_array([column]) for column in cells], edges.name)
    if weight.casefold() == "none":
        name = None
    elif weight and weight.casefold() not in map(str.casefold, keys):
        raise ValueError(f"its edges have no {weight!r}, only {', '.join(keys) or 'their ends'}")
    else:
        numeric = [keys[i] for i in table.numeric if keys[i] != "label"]
        name = keys[table.find(weight)] if weight else choose_weight(keys, numeric, "attribute")
    if name is not None:
        edges.notes = [f"weights from `{name}`", fill_weights(table, keys.index(name))]
        edges.weights = table.numbers([keys.index(name)])[:, 0]
    edges.notes.append(unused([key for key in keys if key != name] + [*network.skipped]))
    if len(uses) < len(ids):
        edges.notes.append("nodes of one name told apart by their numbers")
    return edges


def gml(text: str) -> Network:
    import networkx as nx

    # NetworkX reads 1e-05 as 1, and refuses an edge that comes twice unless told to expect it.
    text = re.sub(
        r'"[^"]*"|(?<=\s)([-+]?\d+)(?=[eE][-+]?\d)', lambda m: m[0] + ".0" * bool(m[1]), text
    )
    if not re.search(r"\bmultigraph\s+1", text):
        text = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label="id")
    except nx.NetworkXError as error:
        raise ValueError(str(error)) from None
    names = {node: data.get("label", data.get("name", node)) for node, data in graph.nodes.items()}
    return Network(names, list(graph.edges(data=True)), graph.is_directed())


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
    if kind == "graphml":
        keys = [key for key in root.iterfind("{*}key") if key.get("for", "all") in ("edge", "all")]
    else:
        keys = root.findall(".//{*}attributes[@class='edge']/{*}attribute")
    titles = {
        key.get("id"): key.get("attr.name") or key.get("title") or key.get("id", "") for key in keys
    }
    defaults = {titles[k.get("id")]: value for k in keys if (value := k.findtext("{*}default"))}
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
    return Network(names, edges, direction == "directed")


def pajek(text: str) -> Network:
    names: dict[str, str] = {}
    edges: list[tuple[Any, Any, dict[str, Any]]] = []
    is_directed, skipped = False, list[str]()
    _, *parts = re.split(r"(?m)^ *\*(\w+)(.*)", re.sub(r"(?m)^%.*", "", text.replace("\t", " ")))
    for section, counts, body in zip(*[iter(parts)] * 3, strict=True):
        lines = filter(None, map(str.strip, body.split("\n")))
        rows = list(csv.reader(lines, delimiter=" ", skipinitialspace=True))
        is_directed |= section.lower().startswith(("arcs", "matrix")) and bool(rows)
        match section.lower():
            case "partition" | "vector" | "permutation" | "cluster" | "hierarchy":
                skipped.append(f"*{section}{counts}")
            case "vertices" if skipped and rows and len(rows[0]) == 1:
                pass  # the values of such a section
            case "vertices" if names:
                raise ValueError("it holds several networks. Save one to a file of its own")
            case "vertices":
                require_nodes(size := int(counts.split()[0]))
                names = {str(number): str(number) for number in range(1, size + 1)}
                names |= {row[0]: row[1] for row in rows if len(row) > 1}
            case "edges" | "arcs":
                edges += [(a, b, dict(zip(["weight"], rest, strict=False))) for a, b, *rest in rows]
            case "edgeslist" | "arcslist":
                edges += [(a, b, {}) for a, *others in rows for b in others]
            case "matrix":
                shift = len(names) - len(rows[0])  # of a network with two kinds of node
                entries = np.array(rows, float)
                edges += [
                    (str(i + 1), str(j + 1 + shift), {"weight": entries[i, j]})
                    for i, j in zip(*entries.nonzero(), strict=True)
                ]
            case other if other != "network":
                raise ValueError(f"its section *{section} is not read")
    return Network(names, edges, is_directed, tuple(skipped))
