"""The write-up of a convergence study's best bandwidths."""

import numpy as np

from eigensweep.continuum.statistics import PowerLaw
from eigensweep.report.markup import figure, listing, number, paragraphs, text
from eigensweep.studies.convergence.curves import error_title
from eigensweep.studies.convergence.optimal import MOST_MAPS, ErrorMap

ALGORITHM = r"""*The best bandwidth.* At each size it is the one with the least mean error. The
intervals of the best $epsilon$ and of that error come from resampling whole trials. A size whose
best $epsilon$ is the least or greatest tried is left out of the slopes. The least of many noisy
means is itself a little low."""


def optimal_results(name: str, maps: list[ErrorMap]) -> str:
    caption = (
        "The mean error at each size and bandwidth, the best $epsilon$ at each size, and the error "
        "that it gives."
    )
    caption += " `optimal.csv` has those not shown." * (len(maps) > MOST_MAPS)
    return figure(name, "optimal", caption) if maps else ""


def optimal_findings(maps: list[ErrorMap]) -> str:
    return paragraphs(*map(_finding, maps[:MOST_MAPS]))


def _slope(law: PowerLaw) -> str:
    interval = f" ({number(law.ci_low, '.2f')} to {number(law.ci_high, '.2f')})"
    return number(law.slope, ".2f") + interval * bool(np.isfinite(law.ci_low))


def _finding(each: ErrorMap) -> str:
    best, start = each.best, f"With {text(each.label)}, the" if each.label else "The"
    sentence = (
        f"{start} {text(error_title(each.error))} at $m$ = {each.sizes[-1]:,} is least, "
        f"{number(best.error.values[-1])}, for $epsilon$ = {number(best.epsilon.values[-1])}."
    )
    if np.isfinite(best.error.law.slope):
        sentence += (
            f" Against $m$ the best $epsilon$ has slope {_slope(best.epsilon.law)}, and the least "
            f"error {_slope(best.error.law)}."
        )
    if best.at_edge.any():
        sizes = listing(f"{m:,}" for m in each.sizes[best.at_edge])
        where = "every size" if best.at_edge.all() else f"$m$ = {sizes}"
        sentence += f" At {where} the best is at the edge of the range, so a better may lie beyond."
    return sentence
