"""The write-up of a convergence study."""

import math

import numpy as np
import pandas as pd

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
from eigensweep.studies.convergence import optimal_section as optimal
from eigensweep.studies.convergence.config import BANDWIDTH_KEYS, Convergence
from eigensweep.studies.convergence.curves import (
    MOST_TOGETHER,
    error_title,
    into_panels,
    shared_guides,
    slope_text,
)
from eigensweep.studies.convergence.optimal import error_maps
from eigensweep.studies.frames import label
from eigensweep.studies.stored import StoredStudy, StoredVariant

ALGORITHM = r"""*The errors.* With the first $k$ vectors as columns of $Q$ and $Psi$, the commutator
error is $norm(Q Q^top Psi Psi^top - Psi Psi^top Q Q^top)_F$. The columns of $Psi$ are not
orthogonalised. This error also vanishes for orthogonal spans, so the subspace error
$norm(sin Theta)_F$, from the principal angles $Theta$ between the spans, stands beside it. No trial
is dropped or redrawn. A slope is that of the least-squares line through $ln("mean error")$ against
$ln m$. All intervals are at 95% and come from the scatter of the trials."""
BY_EIGENPAIR = r"""*Errors of single eigenpairs.* Rotate the $q_j$ onto the $psi_j$ within each
eigenspace, and let $e_j$ be what then differs. Over the nonzero eigenvalues, the eigenvalue error
is the mean of $abs(hat(lambda)_j - lambda_j) \/ lambda_j$, the L² error that of $norm(e_j)$, the
sup error that of $sqrt(m) norm(e_j)_oo$, and the H¹ error that of
$(e_j^top hat(L) e_j \/ lambda_j)^(1\/2)$, for the Laplacian $hat(L)$ scaled to the continuum."""
# A sweep with more variants than this is summed up by its table of slopes alone.
MOST_DESCRIBED = 3
MOST_ROWS = 40


def convergence_section(study: StoredStudy) -> Section:
    name, config, domains = study.folder.name, study.settings, study.domains()
    variants, errors = study.variants("summary", "rates"), config.error_columns
    spectra = study.variants("eigenvalues", "extrapolation", merging=BANDWIDTH_KEYS)
    maps = error_maps(study) if len(spectra) < len(variants) else []
    places = listing(dict.fromkeys(text(domain.title) for domain in domains))
    results = [
        heading(name, f"Convergence on the {places}"),
        figure(name, "convergence", _caption(study, variants, places)),
        *_tables(variants, errors, config.swept),
        optimal.optimal_results(name, maps),
        eigenvalues.eigenvalue_results(name, spectra),
    ]
    main = "subspace_error" if "subspace_error" in errors else errors[0]
    findings = [_comparison(variants, main)] if len(variants) > 1 else []
    if len(variants) <= MOST_DESCRIBED:
        for variant, domain in zip(variants, domains, strict=True):
            findings.append(_findings(variant, main, config.guide_slopes(domain.dimension)))
    findings.append(optimal.optimal_findings(maps))
    if len(spectra) <= MOST_DESCRIBED or eigenvalues.has_estimates(spectra):
        findings.append(" ".join(map(eigenvalues.eigenvalue_findings, spectra[:MOST_ROWS])))
    else:
        findings.append(eigenvalues.range_of_findings(spectra))
    algorithm = paragraphs(
        domain_section.algorithm(config),
        ALGORITHM,
        BY_EIGENPAIR * any(e in config.errors for e in ("eigenvalue", "l2", "sup", "h1")),
        optimal.ALGORITHM * bool(maps),
        eigenvalues.ALGORITHM * eigenvalues.has_estimates(spectra),
    )
    return Section(
        domain_section.BACKGROUND,
        algorithm,
        paragraphs(*results),
        f"{lead(name, f'Convergence on the {places}')} {paragraphs(*findings)}",
    )


def _caption(study: StoredStudy, variants: list[StoredVariant], places: str) -> str:
    config, trials = study.settings, variants[0].tables[0]["trials"].iloc[0]
    caption = f"Errors on the {places}, over {trials} trial{'s' * int(trials > 1)} at each size."
    if len(variants) <= MOST_TOGETHER:
        caption += (
            " Markers are means with their intervals, bands hold the middle 80% of the trials, and "
            "solid lines are the fits."
        )
        caption += " Dots are single trials." * (len(variants) == 1)
    else:
        shown = sum(len(curves) for _, curves in into_panels(study, variants).groups)
        caption += " Lines join the means." * (len(config.sizes) > 1)
        caption += f" It shows {shown} of {len(variants)} curves." * (shown < len(variants))
    are_usual = config.guides == Convergence.model_fields["guides"].default
    if are_usual and shared_guides(study) and len(config.sizes) > 1:
        caption += " The guides have the published rates."
    if len(config.eigenvectors) == 1:
        caption += f" The errors are over $k = {config.eigenvectors[0]}$ eigenvectors."
    return caption + domain_section.settings(config)


def _title(error: str) -> str:
    return text(error_title(error))


def _tables(variants: list[StoredVariant], errors: list[str], swept: list[str]) -> list[str]:
    """As many as the page's width needs."""
    if len(variants) > MOST_ROWS:
        return ["The means of each curve are in `summary.csv`, and its slopes in `rates.csv`."]
    if len(variants) == 1:
        return [
            _summary_table(variants[0], errors[:2], with_counts=True),
            *(_summary_table(variants[0], errors[i : i + 4]) for i in range(2, len(errors), 4)),
        ]
    return [_sweep_table(variants, errors[i : i + 2], swept) for i in range(0, len(errors), 2)]


def _with_margin(value: float, high: float, form: str = "") -> str:
    """By default with three decimals, or as many as show two digits, and one of the margin."""
    form = form or ".2g" * bool(0 < abs(value) < 1e-6)
    sizes = [size for size in (value / 10, high - value) if size > 1e-6 * abs(value)]
    form = form or f".{max([3, *(-math.floor(math.log10(size)) for size in sizes)])}f"
    return number(value, form) + (f" ± {number(high - value, form)}" if np.isfinite(high) else "")


def _summary_table(variant: StoredVariant, errors: list[str], with_counts: bool = False) -> str:
    counts = {"spikes": "with a spike", "disconnected": "disconnected"} if with_counts else {}
    rows = [
        [
            f"{row['m']:,.0f}",
            number(row["epsilon"], "#.3g"),
            *(_with_margin(row[f"{e}_mean"], row[f"{e}_ci_high"]) for e in errors),
            *(f"{row[name]:.0f}" for name in counts),
        ]
        for row in variant.tables[0].to_dict("records")
    ]
    caption = "Mean errors with their intervals, and counts of irregular trials."
    header = ["$m$", "$epsilon$", *map(_title, errors), *counts.values()]
    return table(header, rows, caption if with_counts else "More errors of the same trials.")


def _sweep_table(variants: list[StoredVariant], errors: list[str], swept: list[str]) -> str:
    rows = []
    for choices, _, (summary, rates) in variants:
        last = summary.iloc[-1]
        row = [text(label(choices, [key])[len(key) + 1 :]) for key in swept]
        for error, rate in rates.set_index("error").loc[errors].iterrows():
            row.append(_with_margin(last[f"{error}_mean"], last[f"{error}_ci_high"]))
            row.append(_with_margin(rate["slope"], rate["ci_high"], ".2f"))
        rows.append(row)
    header = [key.replace("_", " ") for key in swept]
    header += [cell for error in errors for cell in (_title(error), "slope")]
    return table(header, rows, f"Mean errors at $m$ = {last['m']:,.0f}, and the fitted slopes.")


def _comparison(variants: list[StoredVariant], error: str) -> str:
    last = [variant.tables[0].iloc[-1] for variant in variants]
    best, second = np.argsort([row[f"{error}_mean"] for row in last])[:2]
    apart = last[best][f"{error}_ci_high"] < last[second][f"{error}_ci_low"]
    return (
        f"At the largest size the least mean {_title(error)}, "
        f"{number(last[best][f'{error}_mean'])}, comes with {text(variants[best].label)}. "
        f"The next is {number(last[second][f'{error}_mean'])}, with "
        f"{text(variants[second].label)}, and their intervals "
        f"{'are apart' if apart else 'do not tell them apart'}."
    )


def _findings(variant: StoredVariant, main: str, guides: list[float]) -> str:
    summary, rates = variant.tables[0], variant.tables[1].set_index("error")
    sentences = [f"With {text(variant.label)}:"] if variant.label else []
    for error, rate in rates.iterrows():
        sentences.append(_trend(_title(error), summary["m"], summary[f"{error}_mean"], rate))
    sentences += [_against_guide(_title(main), rates.loc[main], guide) for guide in guides[:1]]
    sentences.append(_irregular(summary))
    return " ".join(filter(None, sentences))


def _trend(title: str, sizes: pd.Series, means: pd.Series, rate: pd.Series) -> str:
    start = f"{number(means.iloc[0], '#.3g')} at $m$ = {sizes.iloc[0]:,}"
    end = f"{number(means.iloc[-1], '#.3g')} at $m$ = {sizes.iloc[-1]:,}"
    if not np.isfinite(rate["slope"]):
        return (
            f"The mean {title} is {listing(dict.fromkeys([start, end]))}; no slope can be fitted."
        )
    verb = "falls" if rate["ci_high"] < 0 else "rises" if rate["ci_low"] > 0 else "goes"
    slope = number(rate["slope"], ".3f")
    sentence = f"The mean {title} {verb} from {start} to {end}, with slope {slope}"
    if not np.isfinite(rate["ci_low"]):
        return f"{sentence}; one trial gives no interval."
    interval = f"{number(rate['ci_low'], '.3f')} to {number(rate['ci_high'], '.3f')}"
    return f"{sentence} ({interval}{', which includes zero' if verb == 'goes' else ''})."


def _against_guide(title: str, rate: pd.Series, guide: float) -> str:
    if not np.isfinite(rate["ci_low"]):
        return ""
    relation = "consistent with"
    if not rate["ci_low"] <= guide <= rate["ci_high"]:
        relation = "faster than" if rate["slope"] < guide else "slower than"
    power = slope_text(guide).replace("/", "\\/")
    sentence = f"Over these sizes the {title}'s rate is {relation} $m^({power})$."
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
