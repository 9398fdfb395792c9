import numpy as np

from eigensweep.continuum.extrapolation import extrapolate


def test_a_known_limit_is_recovered_and_covered_despite_shared_noise():
    rng, sizes = np.random.default_rng(0), 2 ** np.arange(12, 17)
    epsilon = np.outer(np.log(sizes) ** 0.75 / sizes**0.5, [1.5, 2.2, 3.2])
    degree = np.pi * sizes[:, None] * epsilon**2
    bias = -0.7 * epsilon - epsilon**2 - (4 + 9 * epsilon) / degree
    fits = []
    for _ in range(400):
        noise = (2 * rng.normal(size=(5, 8, 1)) + rng.normal(size=(5, 8, 3))) / sizes[
            :, None, None
        ] ** 0.5
        fits.append(extrapolate(7 * np.exp(bias[:, None] + noise), sizes, epsilon, degree))
    assert abs(np.mean([fit.estimate for fit in fits]) / 7 - 1) < 0.003
    assert np.mean([fit.ci_low < 7 < fit.ci_high for fit in fits]) >= 0.95
    widths = [fit.ci_high - fit.ci_low for fit in fits]
    assert np.median(widths) < 10 * np.std([fit.estimate for fit in fits])
