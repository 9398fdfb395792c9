"""The write-up of a convergence study's eigenvalues."""

import numpy as np

from eigensweep.report.markup import figure, number, paragraphs, table, text
from eigensweep.studies.stored import StoredVariant

ALGORITHM = r"""*Extrapolation.* The mean of $ln hat(lambda)_j$ is fitted across the sweep
by a constant plus powers of $epsilon$ and of the inverse degree. The constant gives the estimate,
which takes from the reference only which eigenvalues are repeated: their mean is fitted.
Its interval adds to the scatter of the trials the change that one term more or less would make.
While the fit misses the means by over 1%, the longest edges are left out of it."""


def has_estimates(variants: list[StoredVariant]) -> bool:
    return any(variant.tables[0]["estimate"].notna().any() for variant in variants)


def eigenvalue_results(name: str, variants: list[StoredVariant]) -> str:
    if not has_estimates(variants):
        return ""
    rows = []
    for choices, label, (values, _) in variants:
        more = 2 * (choices["connect"] == "voronoi")
        for place, row in enumerate(values.query("estimate > 0").to_dict("records")):
            cells = (
                number(row[key], f"#.{5 + more}g")
                for key in ("raw", "estimate", "ci_low", "ci_high", "reference")
            )
            miss = number(row["estimate"] / row["reference"] - 1, f"+.{2 + more}%")
            rows.append([text("" if place else label), str(row["index"]), *cells, miss])
    header = ["", "$j$", "raw", "estimate", "from", "to", "reference", "difference"]
    caption = "Eigenvalues against $epsilon$. Grey lines join the means at successive sizes."
    if any(variant.choices["connect"] != "voronoi" for variant in variants):
        caption += " Blue dots are those means with the fitted effect of finite degree taken out."
    numbers = (
        table(header, rows, "The finest graph's raw eigenvalues, and the extrapolated ones.")
        if rows
        else ""
    )
    return paragraphs(figure(name, "extrapolation", caption), numbers)


def range_of_findings(variants: list[StoredVariant]) -> str:
    """Of a large sweep, the two variants whose raw eigenvalues are nearest and furthest."""
    tables = (variant.tables[0].query("reference > 0") for variant in variants)
    misses = np.array([(table["raw"] / table["reference"] - 1).abs().mean() for table in tables])
    if np.isnan(misses).all():
        return ""
    low, high = (
        f"{number(100 * misses[place], '.3g')}% with {text(variants[place].label)}"
        for place in (np.nanargmin(misses), np.nanargmax(misses))
    )
    return (
        "On the finest graph the nonzero $hat(lambda)_j$ miss the true eigenvalues by an "
        f"average that ranges from {low} to {high}."
    )


def eigenvalue_findings(variant: StoredVariant) -> str:
    values = variant.tables[0].query("reference > 0")
    if values.empty:
        return ""
    misses = values["raw"] / values["reference"] - 1
    is_fine = variant.choices["connect"] == "voronoi"
    side = "below" if (misses <= 0).all() else "above" if (misses >= 0).all() else "away from"
    start = f"With {text(variant.label)}, on" if variant.label else "On"
    sentence = (
        f"{start} the finest graph the nonzero $hat(lambda)_j$ are on average "
        f"{misses.abs().mean():.{1 + 3 * is_fine}%} {side} the true eigenvalues."
    )
    note = values["note"].iloc[0]
    note = f" {text(note)}" if "Left out" in note else ""
    if values["estimate"].isna().all():
        return sentence + note
    worst = np.abs(values["estimate"] / values["reference"] - 1).max()
    held = values["reference"].between(values["ci_low"], values["ci_high"]).sum()
    return (
        f"{sentence} Extrapolated, they differ from them by at most {worst:.{2 + 2 * is_fine}%}, "
        f"and {held} of {len(values)} intervals hold the reference.{note}"
    )
