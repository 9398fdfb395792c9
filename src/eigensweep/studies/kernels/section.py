"""The write-up of a kernels study."""

from pathlib import Path

from eigensweep.kernels.distances import resistance_factor
from eigensweep.report.markup import Section, figure, heading, lead, number, paragraphs, table, text
from eigensweep.studies.stored import StoredStudy

BACKGROUND = r"""A graph, a kernel and a distance are three views of one thing. The forest kernel
$Q = (I + beta L)^(-1)$ shares each node's unit of weight among the nodes near it, over a range that
grows with $beta$. Distances made from it pass from counting hops to measuring electrical
resistance, and its largest entries point back to the graph's edges."""

ALGORITHM = r"""*Kernels.* The forest correlation is $Q_(i j) \/ sqrt(Q_(i i) Q_(j j))$. The
recovered graph keeps the correlations above the highest threshold that leaves each component
connected. The generalised distance is minus the logarithm of the correlation, times
$ln(e + beta^(2\/n)) (beta - 1) \/ ln beta$ for $n$ nodes. It nears the resistance only once
$beta^(2\/n)$ is well above $e$, which on a large graph takes a vast $beta$. A missing
link's score is $beta (W Q W)_(i j)$, the kernel summed between the neighbours of its two ends."""

MOST_LINKS = 8


def kernels_section(study: StoredStudy) -> Section:
    name, subject = study.folder.name, f"Kernels of {text(Path(study.settings.graph).name)}"
    parts = [_matrices(study)] if "scores" in study else []
    results, findings = zip(*parts, _lists(study), strict=True)
    notes = ["The full matrices would be too large, and are not written."] * (not parts)
    findings = lead(name, subject), *findings, *notes
    results = heading(name, subject), *results
    return Section(BACKGROUND, ALGORITHM, paragraphs(*results), " ".join(findings))


def _lists(study: StoredStudy) -> tuple[str, str]:
    edges, links, beta = study["edge_resistances"], study["missing_links"], study.settings.beta[0]
    rows = [
        [text(link["source"]), text(link["target"]), number(link["score"])]
        for link in links[links["beta"] == beta][:MOST_LINKS].to_dict("records")
    ]
    caption = (
        "The likeliest missing links, and the edges by weight × resistance, which is the chance "
        "that a random spanning tree uses one."
    )
    results = [figure(study.folder.name, "links", caption)]
    if rows:
        caption = f"The likeliest missing links at $beta$ = {number(beta, 'g')}."
        results.append(table(["from", "to", "score"], rows, caption))
    bridges = (edges["weight"] * edges["resistance"] > 1 - 1e-9).sum()
    findings = (
        f"The number of bridges, which no other path replaces, is {bridges:,} in {len(edges):,} "
        "edges. `nearest.csv` lists each node's nearest by forest correlation."
    )
    return paragraphs(*results), findings


def _matrices(study: StoredStudy) -> tuple[str, str]:
    name, scores, limits = study.folder.name, study["scores"], study["limits"]
    forms = {"beta": "g", "threshold": ".3g", "kept": ",.0f", "precision": ".3f", "recall": ".3f"}
    rows = [[number(row[key], form) for key, form in forms.items()] for _, row in scores.iterrows()]
    results = paragraphs(
        figure(name, "hinton", "The matrices. Red entries are positive and blue ones negative."),
        figure(name, "recovered", "The recovered graph, laid over the true one."),
        table(
            ["$beta$", "threshold", "edges kept", "precision", "recall"],
            rows,
            "Recovery of the edges.",
        ),
        figure(name, "limits", "Generalised distances in the largest component, and their limits."),
    )
    best = scores.loc[(1 / scores["precision"] + 1 / scores["recall"]).idxmin()]
    outcome = f"exactly the graph's {best['edges']:,.0f} edges"
    if min(best["precision"], best["recall"]) < 1:
        outcome = (
            f"{best['recall']:.1%} of the graph's {best['edges']:,.0f} edges, and "
            f"{best['precision']:.1%} of the pairs that it keeps are edges"
        )
    first, last = limits.iloc[0], limits.iloc[-1]
    findings = (
        f"At $beta$ = {number(best['beta'], 'g')}{', the best tried,' * (len(scores) > 1)} the "
        f"threshold recovers {outcome}. The distances differ from the hop counts by "
        f"{first['from_hops']:.1%} at $beta$ = {number(first['beta'], '.0e')}"
    )
    size, end = int(study.arrays("limits")["size"]), f"$beta$ = {number(last['beta'], '.0e')}"
    if (factor := resistance_factor(last["beta"], size)) < 1.05:
        findings += f", and from the resistances by {last['from_resistance']:.1%} at {end}."
    else:
        # β^(2/n) is then 1/16 and 16, and the factors are within 5% of 1.
        power = round(0.6 * size)
        findings += (
            f". Both limits depend on $beta^(2\\/n)$, so on {size:,} connected nodes they are "
            f"reached only near $beta = 10^(-{power})$ and $10^({power})$. At {end} the distances "
            f"should be {number(factor)} times the resistances, and differ from that by "
            f"{last['from_scaled_resistance']:.1%}."
        )
    return results, findings
