"""The write-up of a kernels study."""

from pathlib import Path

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
$beta^(2\/n)$ is well above $e$, which on a large graph takes a vast $beta$."""


def kernels_section(study: StoredStudy) -> Section:
    name, scores, limits = study.folder.name, study["scores"], study["limits"]
    subject = f"Kernels of {text(Path(study.settings.graph).name)}"
    forms = {"beta": "g", "threshold": ".3g", "kept": ",.0f", "precision": ".3f", "recall": ".3f"}
    rows = [[number(row[key], form) for key, form in forms.items()] for _, row in scores.iterrows()]
    results = paragraphs(
        heading(name, subject),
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
        f"{first['from_hops']:.1%} at $beta$ = {number(first['beta'], '.0e')}, and from the "
        f"resistances by {last['from_resistance']:.1%} at $beta$ = {number(last['beta'], '.0e')}."
    )
    return Section(BACKGROUND, ALGORITHM, results, f"{lead(name, subject)} {findings}")
