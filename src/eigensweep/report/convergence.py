"""The write-up of a convergence study."""

import numpy as np
import pandas as pd

from eigensweep.geometry.domain import Domain
from eigensweep.io.tables import Variant
from eigensweep.report import sampled
from eigensweep.report.markup import (
    Section,
    figure,
    heading,
    lead,
    listing,
    number,
    paragraphs,
    table,
    text,
)

ERRORS = {"commutator_error": "commutator error", "subspace_error": "subspace error"}
ALGORITHM = r"""*The errors.* With the first $k$ vectors as columns of $Q$ and $Psi$, the commutator
error is $norm(Q Q^top Psi Psi^top - Psi Psi^top Q Q^top)_F$. The columns of $Psi$ are not
orthogonalised. This error also vanishes for orthogonal spans, so the subspace error
$norm(sin Theta)_F$, from the principal angles $Theta$ between the spans, stands beside it. No trial
is dropped or redrawn. A slope is that of the least-squares line through $ln("mean error")$ against
$ln m$. All intervals are at 95% and come from the scatter of the trials."""
# A sweep with more variants than this is summed up by its table of slopes alone.
MOST_DESCRIBED = 3


def convergence_section(name: str, variants: list[Variant], domains: list[Domain]) -> Section:
    """Each variant has its summary, rates and eigenvalues."""
    trials = variants[0].tables[0]["trials"].iloc[0]
    places = listing(dict.fromkeys(text(domain.title) for domain in domains))
    caption = (
        f"Errors on the {places}, over {trials} trial{'s' * int(trials > 1)} at each size. Markers "
        "are means with their intervals, bands hold the middle 80% of the trials, and solid lines "
        "are the fits. The guides have the published rates."
    )
    if len(variants) == 1:
        caption += f" Dots are single trials. Here {_settings(variants[0])}."
    numbers = _summary_table(variants[0]) if len(variants) == 1 else _sweep_table(variants)
    results = [heading(name, f"Convergence on the {places}"), figure(name, "convergence", caption)]
    findings = [_comparison(variants)] if len(variants) > 1 else []
    if len(variants) <= MOST_DESCRIBED:
        findings += map(_findings, variants, domains)
    return Section(
        sampled.BACKGROUND,
        paragraphs(sampled.ALGORITHM, ALGORITHM),
        paragraphs(*results, numbers),
        f"{lead(name, f'Convergence on the {places}')} {paragraphs(*findings)}",
    )


def _settings(variant: Variant) -> str:
    choices = variant.choices
    return f"$k = {choices['eigenvectors']}$ and $C = {choices['bandwidth_factor']:g}$"


def _with_margin(value: float, high: float, form: str = ".3f") -> str:
    return number(value, form) + (f" ± {number(high - value, form)}" if np.isfinite(high) else "")


def _summary_table(variant: Variant) -> str:
    rows = [
        [
            f"{row['m']:,.0f}",
            number(row["epsilon"], "#.3g"),
            *(_with_margin(row[f"{e}_mean"], row[f"{e}_ci_high"]) for e in ERRORS),
            f"{row['spikes']:.0f}",
            f"{row['disconnected']:.0f}",
        ]
        for row in variant.tables[0].to_dict("records")
    ]
    header = ["$m$", "$epsilon$", *ERRORS.values(), "with a spike", "disconnected"]
    return table(header, rows, "Mean errors with their intervals, and counts of irregular trials.")


def _sweep_table(variants: list[Variant]) -> str:
    rows = []
    for _, label, (summary, rates, _) in variants:
        last, row = summary.iloc[-1], [text(label)]
        for error, rate in rates.set_index("error").iterrows():
            row.append(_with_margin(last[f"{error}_mean"], last[f"{error}_ci_high"]))
            row.append(_with_margin(rate["slope"], rate["ci_high"], ".2f"))
        rows.append(row)
    header = ["", *(cell for title in ERRORS.values() for cell in (title, "slope"))]
    return table(header, rows, f"Mean errors at $m$ = {last['m']:,.0f}, and the fitted slopes.")


def _comparison(variants: list[Variant]) -> str:
    last = [variant.tables[0].iloc[-1] for variant in variants]
    best, second = np.argsort([row["subspace_error_mean"] for row in last])[:2]
    apart = last[best]["subspace_error_ci_high"] < last[second]["subspace_error_ci_low"]
    return (
        f"At the largest size the least mean subspace error, "
        f"{number(last[best]['subspace_error_mean'])}, comes with {text(variants[best].label)}. "
        f"The next is {number(last[second]['subspace_error_mean'])}, with "
        f"{text(variants[second].label)}, and their intervals "
        f"{'are apart' if apart else 'do not tell them apart'}."
    )


def _findings(variant: Variant, domain: Domain) -> str:
    summary, rates, eigenvalues = variant.tables
    sentences = [f"With {text(variant.label)}:"] if variant.label else []
    for error, rate in rates.set_index("error").iterrows():
        sentences.append(_trend(ERRORS[error], summary["m"], summary[f"{error}_mean"], rate))
    sentences.append(_against_guide(rates.iloc[-1], 2 * domain.dimension))
    sentences += [_irregular(summary), _bias(eigenvalues, summary["m"].iloc[-1])]
    return " ".join(filter(None, sentences))


def _trend(title: str, sizes: pd.Series, means: pd.Series, rate: pd.Series) -> str:
    start = f"{number(means.iloc[0], '#.3g')} at $m$ = {sizes.iloc[0]:,}"
    if not np.isfinite(rate["slope"]):
        return f"The mean {title} is {start}; no slope can be fitted."
    verb = "falls" if rate["ci_high"] < 0 else "rises" if rate["ci_low"] > 0 else "goes"
    sentence = (
        f"The mean {title} {verb} from {start} to {number(means.iloc[-1], '#.3g')} at $m$ = "
        f"{sizes.iloc[-1]:,}, with slope {number(rate['slope'], '.3f')}"
    )
    if not np.isfinite(rate["ci_low"]):
        return f"{sentence}; one trial gives no interval."
    interval = f"{number(rate['ci_low'], '.3f')} to {number(rate['ci_high'], '.3f')}"
    return f"{sentence} ({interval}{', which includes zero' if verb == 'goes' else ''})."


def _against_guide(rate: pd.Series, denominator: int) -> str:
    if not np.isfinite(rate["ci_low"]):
        return ""
    guide = -1 / denominator
    relation = "consistent with"
    if not rate["ci_low"] <= guide <= rate["ci_high"]:
        relation = "faster than" if rate["slope"] < guide else "slower than"
    sentence = f"Over these sizes the subspace error's rate is {relation} $m^(-1\\/{denominator})$."
    if rate["ci_high"] < 0:
        growth = number(2 ** min(-1 / rate["slope"], 1000), ".2g")
        sentence += f" At that rate, halving the error takes {growth} times as many points."
    return sentence


def _irregular(summary: pd.DataFrame) -> str:
    total, spiked = summary["trials"].sum(), summary[summary["spikes"] > 0]
    sentence = "No trial had an eigenvalue as high as its least degree."
    if len(spiked):
        sentence = (
            f"In {summary['spikes'].sum()} of {total} trials, none above $m$ = "
            f"{spiked['m'].max():,}, the last eigenvalue reached the least degree, where an "
            "eigenvector is a spike on a few points rather than a mode."
        )
    split = summary["disconnected"].sum()
    return f"{sentence} " + (
        f"The graph was disconnected in {split}." if split else "Every graph was connected."
    )


def _bias(eigenvalues: pd.DataFrame, size: int) -> str:
    nonzero = eigenvalues[eigenvalues["reference"] > 0]
    if nonzero.empty:
        return ""
    bias = (nonzero["estimate"] / nonzero["reference"]).mean() - 1
    return (
        f"At $m$ = {size:,} the nonzero $hat(lambda)_j$ are on average {abs(bias):.0%} "
        f"{'below' if bias < 0 else 'above'} the true eigenvalues."
    )
