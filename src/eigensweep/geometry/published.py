"""Eigenvalues of −Δ from the literature, for built-in polygons that have no closed form."""

import numpy as np

_PI2 = np.pi**2
# Driscoll, 1997.
_DRUMS = 2.537944, 3.655509714, 5.175559356, 6.537557444, 7.248077863, 9.209294998, 10.59698569

# By domain, and by whether the conditions are Dirichlet's.
_VALUES = {
    # Dauge's benchmark, and Harmon and Notaroš.
    ("lshape", False): (
        *(0, 1.475621824, 3.534031367, _PI2, _PI2),
        *(11.3894794, 12.57238732, 2 * _PI2, 21.42473354, 23.34437196),
    ),
    # Trefethen and Betcke, and the lappy package.
    ("lshape", True): (
        *(9.639723844, 15.19725193, 2 * _PI2, 29.52148111, 31.91263596),
        *(41.47450989, 44.94848778, 5 * _PI2, 5 * _PI2, 56.70960989),
    ),
    ("drum1", True): _DRUMS,
    ("drum2", True): _DRUMS,
}


def published_values(domain: str, dirichlet: bool, count: int) -> np.ndarray:
    """The first `count`, with NaN for those that are not listed."""
    values = np.array(_VALUES.get((domain, dirichlet), ())[:count], dtype=float)
    return np.pad(values, (0, count - len(values)), constant_values=np.nan)
