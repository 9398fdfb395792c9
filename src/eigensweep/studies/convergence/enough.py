"""How much a study needs for its eigenvalues to be extrapolated."""

BANDWIDTH_KEYS = ("bandwidth_factor", "bandwidth_exponent")
LEAST_SIZES, LEAST_BANDWIDTHS, LEAST_TRIALS = 4, 3, 4


def missing_for_extrapolation(sizes: int, bandwidths: int, trials: int) -> str:
    """What to add, or nothing."""
    lacks = [
        f"{least - count} more {what}"
        for count, least, what in [
            (sizes, LEAST_SIZES, "sizes"),
            (bandwidths, LEAST_BANDWIDTHS, "values of bandwidth_factor (such as [1.5, 2.2, 3.2])"),
            (trials, LEAST_TRIALS, "trials"),
        ]
        if count < least
    ]
    return f"For an estimate add {' and '.join(lacks)}." if lacks else ""
