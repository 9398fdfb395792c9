"""Which of several embeddings to take, and what speaks against one."""

from collections.abc import Mapping
from statistics import NormalDist

Scores = Mapping[str, float]

# Trustworthiness that differs by no more than this counts as equal.
CLOSE = 0.01
LEAST_SPREAD, LEAST_ORDER, LEAST_TRUST, LEAST_RECOVERY = 0.5, 0.5, 0.8, 0.5
# An order this far below PCA's marks a tear or an invented shape.
ORDER_LOST = 0.2
DISORDER = "its overall shape does not follow the data's"


def _least_spread(size: int) -> float:
    """Beyond 2,000 points it falls as a normal sample's does, whose range grows with no outlier."""
    usual, own = (NormalDist().inv_cdf(1 / count) for count in (2000, max(size, 2000)))
    return LEAST_SPREAD * usual / own


def _well_spread(tried: Mapping[str, Scores], size: int) -> list[str]:
    return [name for name, scores in tried.items() if scores["spread"] >= _least_spread(size)]


def is_settled(tried: Mapping[str, Scores], size: int) -> bool:
    """Whether no further method could keep neighbours noticeably better."""
    return any(tried[name]["trustworthiness"] >= 1 - CLOSE for name in _well_spread(tried, size))


def choose(tried: Mapping[str, Scores], size: int) -> tuple[str, str]:
    """The best in order, of the most trustworthy, of those that outliers do not rule; and why.

    A tie goes to the first.
    """
    fit = _well_spread(tried, size) or list(tried)
    best = max(tried[name]["trustworthiness"] for name in fit)
    close = [name for name in fit if tried[name]["trustworthiness"] >= best - CLOSE]
    chosen = max(close, key=lambda name: round(tried[name]["order"], 3))

    def beside(key: str, names: list[str]) -> str:
        others = ", ".join(f"{name} {tried[name][key]:.3f}" for name in names if name != chosen)
        return f"{tried[chosen][key]:.3f}" + f"; {others}" * bool(others)

    why = f"it keeps neighbours best (trustworthiness {beside('trustworthiness', fit)})"
    if len(close) > 1:
        why = (
            f"it is within {CLOSE} of the best trustworthiness, and of such methods it keeps the "
            f"order of distances best ({beside('order', close)})"
        )
    if ruled := [name for name in tried if name not in fit]:
        why += f". Outliers take the axes of {' and '.join(ruled)}"
    return chosen, why


def doubts(scores: Scores, pca: Scores, size: int) -> list[str]:
    """Why a picture is not to be trusted; nothing if it passes every check."""
    trust, order, found = scores["trustworthiness"], scores["order"], []
    if trust < pca["trustworthiness"] - CLOSE:
        found.append(
            "it keeps neighbours worse than PCA does "
            f"(trustworthiness {trust:.3f} against {pca['trustworthiness']:.3f})"
        )
    elif trust < LEAST_TRUST:
        found.append(f"many of its neighbours are false (trustworthiness {trust:.3f})")
    if scores["spread"] < _least_spread(size):
        found.append(f"a few points take up most of an axis (spread {scores['spread']:.2f})")
    if scores["r2"] < LEAST_RECOVERY:
        found.append(f"it misses a true coordinate (R² {scores['r2']:.2f})")
    if order < LEAST_ORDER or order < pca["order"] - ORDER_LOST:
        found.append(f"{DISORDER} (order {order:.2f} against PCA's {pca['order']:.2f})")
    return found


def distrusted(reasons: str) -> str:
    """What not to trust, given the joined `doubts`. That of the order comes last."""
    return "the long distances" if reasons.startswith(DISORDER) else "this picture"
