"""Read back the eigenvalues that a convergence study stored."""

from pathlib import Path
from typing import Any

from eigensweep.io.tables import Variant
from eigensweep.studies.convergence.enough import BANDWIDTH_KEYS
from eigensweep.studies.frames import stored_variants


def stored_eigenvalues(folder: Path, spec: dict[str, Any]) -> list[Variant]:
    """A variant for each choice of everything but the bandwidth."""
    first = spec["variants"][0]
    merged = {
        "swept": [name for name in spec["swept"] if name not in BANDWIDTH_KEYS],
        "variants": [v for v in spec["variants"] if all(v[k] == first[k] for k in BANDWIDTH_KEYS)],
    }
    return stored_variants(folder, merged, "eigenvalues.csv", "extrapolation.csv")
