"""The write-up of a convergence study."""

import numpy as np
import pandas as pd

from eigensweep.continuum.errors import ERRORS
from eigensweep.geometry.domain import Domain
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
from eigensweep.studies import domain_section
from eigensweep.studies.convergence import eigenvalue_section as eigenvalues
from eigensweep.studies.convergence.config import BANDWIDTH_KEYS
from eigensweep.studies.stored import StoredStudy, StoredVariant

TITLES = {name: error.title for name, error in ERRORS.items()}
ALGORITHM = r"""*The errors.* With the first $k$ vectors as columns of $Q$ and $Psi$, the commutator
error is $norm(Q Q^top Psi Psi^top - Psi Psi^top Q Q^top)_F$. The columns of $Psi$ are not
orthogonalised. This error also vanishes for orthogonal spans, so the subspace error
$norm(sin Theta)_F$, from the principal angles $Theta$ between the spans, stands beside it. No trial
is dropped or redrawn. A slope is that of the least-squares line through $ln("mean error")$ against
$ln m$. All intervals are at 95% and come from the scatter of the trials."""
# A sweep with more variants than this is summed up by its table of slopes alone.
MOST_DESCRIBED = 3


def convergence_section(study: StoredStudy) -> Section:
    name, config, domains = study.folder.name, study.settings, study.domains()
    variants = study.variants("summary", "rates")
    spectra = study.variants("eigenvalues", "extrapolation", merging=BANDWIDTH_KEYS)
    trials = variants[0].tables[0]["trials"].iloc[0]
    places = listing(dict.fromkeys(text(domain.title) for domain in domains))
    caption = (
        f"Errors on the {places}, over {trials} trial{'s' * int(trials > 1)} at each size. Markers "
        "are means with their intervals, bands hold the middle 80% of the trials, and solid lines "
        "are the fits."
    )
    caption += " Dots are single trials." * (len(variants) == 1)
    caption += " The guides have the published rates." * (len({d.dimension for d in domains}) == 1)
    if len(config.eigenvectors) == 1:
        caption += f" The errors are over $k = {config.eigenvectors[0]}$ eigenvectors."
    caption += domain_section.settings(config)
    numbers = _summary_table(variants[0]) if len(variants) == 1 else _sweep_table(variants)
    results = [heading(name, f"Convergence on the {places}"), figure(name, "convergence", caption)]
    findings = [_comparison(variants)] if len(variants) > 1 else []
    if len(variants) <= MOST_DESCRIBED:
        findings += map(_findings, variants, domains)
    findings.append(" ".join(map(eigenvalues.eigenvalue_findings, spectra)))
    extrapolation = eigenvalues.ALGORITHM * eigenvalues.has_estimates(spectra)
    return Section(
        domain_section.BACKGROUND,
        paragraphs(domain_section.algorithm(config), ALGORITHM, extrapolation),
        paragraphs(*results, numbers, eigenvalues.eigenvalue_results(name, spectra)),
        f"{lead(name, f'Convergence on the {places}')} {paragraphs(*findings)}",
    )


def _with_margin(value: float, high: float, form: str = ".3f") -> str:
    return number(value, form) + (f" ± {number(high - value, form)}" if np.isfinite(high) else "")


def _summary_table(variant: StoredVariant) -> str:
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
    header = ["$m$", "$epsilon$", *TITLES.values(), "with a spike", "disconnected"]
    return table(header, rows, "Mean errors with their intervals, and counts of irregular trials.")


def _sweep_table(variants: list[StoredVariant]) -> str:
    rows = []
    for _, label, (summary, rates) in variants:
        last, row = summary.iloc[-1], [text(label)]
        for error, rate in rates.set_index("error").iterrows():
            row.append(_with_margin(last[f"{error}_mean"], last[f"{error}_ci_high"]))
            row.append(_with_margin(rate["slope"], rate["ci_high"], ".2f"))
        rows.append(row)
    header = ["", *(cell for title in TITLES.values() for cell in (title, "slope"))]
    return table(header, rows, f"Mean errors at $m$ = {last['m']:,.0f}, and the fitted slopes.")


def _comparison(variants: list[StoredVariant]) -> str:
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


def _findings(variant: StoredVariant, domain: Domain) -> str:
    summary, rates = variant.tables
    sentences = [f"With {text(variant.label)}:"] if variant.label else []
    for error, rate in rates.set_index("error").iterrows():
        sentences.append(_trend(TITLES[error], summary["m"], summary[f"{error}_mean"], rate))
    sentences.append(
        _against_guide(rates.set_index("error").loc["subspace_error"], 2 * domain.dimension)
    )
    sentences.append(_irregular(summary))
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
