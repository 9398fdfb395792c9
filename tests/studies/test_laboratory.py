"""Each choice of domain, graph, density and bandwidth has its limit, and each error its formula."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import laplacian, radius_weights
from project import ROOT
from scipy import integrate, linalg, stats
from scipy.spatial.distance import cdist

from eigensweep.config.files import read_settings
from eigensweep.continuum.limit import LimitProblem
from eigensweep.continuum.optimal import optimum
from eigensweep.continuum.random_graph import build_graph, draw_points, limit_vectors, sample_graph
from eigensweep.continuum.reference import limit_spectrum
from eigensweep.continuum.setup import Setup
from eigensweep.continuum.trial import run_trial
from eigensweep.geometry.domain import eigenspaces
from eigensweep.geometry.domains import domain
from eigensweep.geometry.sampling import sample
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.weights import find_kernel
from eigensweep.studies.convergence.tables import eigenspace_summary
from eigensweep.studies.kinds import resolve
from eigensweep.studies.python_files import python_definition
from eigensweep.user_code import define

CURVE = python_definition(f"{ROOT}/config/examples/cheng_wu.py:Curve")


def function(expression):
    return define("f", "my.py", {"my.py": f"import numpy as np\nf = lambda r: {expression}"})


def miss(setup, count):
    """The largest relative error of the mean of an eigenspace."""
    found, exact = sample_graph(setup, 0, count).estimates, setup.limit.closed_form(count).values
    return max(abs(found[s].mean() / exact[s[0]] - 1) for s in eigenspaces(exact) if exact[s[0]])


def study(**keys):
    return resolve({"studies": {"s": {"kind": "convergence", **keys}}})["s"]


@pytest.mark.parametrize(
    "choices",
    [
        {"domain": "circle"},
        {"domain": "interval"},
        {"domain": "interval", "boundary": "dirichlet"},
        {"domain": "circle", "kernel": "gaussian", "cutoff": 6.0},
        {"domain": "circle", "kernel": function("1 - r**2")},
        {"domain": "circle", "kernel": function("7 * (r < 0.6)"), "normalization": "sinkhorn"},
        {"domain": "circle", "ambient_dimension": 30},
        {"domain": "circle", "density": function("2 + r[:, 0]")},
        {"domain": "circle", "density": "2 + x", "connect": "self_tuning", "kernel": "gaussian"},
        {"domain": "interval", "density": "exp(x)", "boundary": "dirichlet"},
        *({"domain": "circle", "density": "2 + x*y", "normalization": n} for n in NORMALIZATIONS),
    ],
    ids=lambda choices: json.dumps(choices)[-70:],
)
def test_eigenvalues_on_a_curve_approach_their_limit(choices):
    coarse, fine = (
        miss(Setup(m, sampler="sobol", given_degree=degree, **choices), 3)
        for m, degree in [(2**8, 60), (2**13, 200)]
    )
    assert fine < min(0.03, coarse)


def test_a_users_curve_has_its_limit():
    choices = {"kernel": "gaussian", "cutoff": 5.0, "normalization": "density_corrected"}
    coarse, fine = (
        miss(Setup(m, CURVE, given_radius=radius, **choices), 5)
        for m, radius in [(300, 0.06), (6000, 0.02)]
    )
    assert fine < min(0.02, coarse)


@pytest.mark.parametrize("d", range(3, 7))
def test_a_spheres_graph_nears_the_mean_over_a_cap_which_tends_to_the_limit(d):
    """At these sizes caps are wide, so compare with the exact operator for this radius."""

    def averaged(setup):
        top = 2 * np.arcsin(setup.epsilon / 2)
        loss = integrate.quad(lambda t: (1 - np.cos(t)) * np.sin(t) ** (d - 1), 0, top)[0]
        return setup.m * loss / integrate.quad(lambda t: np.sin(t) ** (d - 1), 0, np.pi)[0]

    setup, huge = (Setup(m, f"sphere{d}", given_degree=250) for m in (2500, 10**22))
    found = sample_graph(setup, 0, d + 2).estimates[1:].mean()
    assert found == pytest.approx(averaged(setup) * setup.continuum_unit, rel=0.025)
    assert averaged(huge) * huge.continuum_unit == pytest.approx(d, rel=1e-3)
    assert setup.limit.whole_closed_form(2).values.tolist() == [0] + [d] * (d + 1)


@pytest.mark.parametrize("d", range(3, 7))
def test_harmonics_are_orthogonal_eigenfunctions_on_evenly_drawn_points(d):
    shape, rng = domain(f"sphere{d}"), np.random.default_rng(0)
    exact = Setup(9, f"sphere{d}").limit.whole_closed_form(
        (d + 1) * (d + 4) // 2 + 1
    )  # up to degree 3
    points = sample(shape, "sobol", 2**16, rng)
    assert (
        np.abs(np.corrcoef(exact.functions(points)[:, 1:].T) - np.eye(len(exact.values) - 1)).max()
        < 0.03
    )

    def on_rays(x):  # constant along rays, so that its Laplacian is the sphere's
        return exact.functions(x / np.linalg.norm(x, axis=1, keepdims=True))

    x, steps = points[:5], 1e-4 * np.eye(d + 1)
    second = sum(on_rays(x + step) + on_rays(x - step) - 2 * on_rays(x) for step in steps) / 1e-8
    np.testing.assert_allclose(-second, exact.values * on_rays(x), atol=1e-3)


@pytest.mark.parametrize("name", ["torus", "sphere"])
@pytest.mark.parametrize(
    "choices",
    [
        {"connect": "self_tuning"},
        {"connect": "self_tuning", "kernel": "gaussian", "normalization": "random_walk"},
        {"kernel": "gaussian", "cutoff": 4.0, "bandwidth_factor": 1.5},
        {"kernel": function("np.cos(np.pi / 2 * r)")},
        {"density": "exp(x)", "normalization": "density_corrected"},
    ],
    ids=lambda choices: json.dumps(choices)[-70:],
)
def test_the_constant_is_sharp_on_surfaces(name, choices):
    setup = Setup(2**12, name, sampler="sobol", given_degree=100, **choices)
    assert miss(setup, 5 if name == "torus" else 4) < 0.04


def test_a_self_tuning_graph_is_its_formula_and_nearest_its_own_limit():
    choices = {"density": "exp(2 * x)", "connect": "self_tuning", "kernel": "gaussian"}
    setup = Setup(300, given_degree=12, **choices)
    built = build_graph(setup, points := draw_points(setup, 0))
    distances = cdist(points[built.order], points[built.order])
    scales = np.sort(distances)[:, 12]
    ratios = distances / np.sqrt(np.outer(scales, scales))
    expected = np.exp(-2 * ratios**2) * (ratios > 0) * (ratios <= 1 + 1e-9)
    np.testing.assert_allclose(built.graph.adjacency().toarray(), expected, atol=1e-12)

    setup = Setup(2**15, sampler="sobol", given_degree=60, **choices)
    found = sample_graph(setup, 0, 4).estimates[1:]

    def error(powers):
        problem = LimitProblem("box", False, powers, 4, False, setup.density)
        return np.abs(found / limit_spectrum(problem, 3e-3).values[1:4] - 1).max()

    errors = {powers: error(powers) for powers in [(0, 0), (2, 1), (2, 2), (0, 1)]}
    assert min(errors, key=errors.get) == setup.density_powers == (0, 1)
    assert errors[0, 1] < 0.05


def test_weighted_references_match_a_closed_form():
    """For ρ = e^(ay) and p = q = 2 the modes in y have eigenvalues a² + (kπ)²."""
    line = Setup(9, "interval", density="5 * exp(1.5 * x)", normalization="random_walk")
    np.testing.assert_allclose(
        line.limit.closed_form(3).values, [0, 2.25 + np.pi**2, 2.25 + 4 * np.pi**2], rtol=1e-6
    )
    values = limit_spectrum(LimitProblem("box", False, (2, 2), 3, False, "exp(1.5 * y)")).values
    np.testing.assert_allclose(values[:3], [0, np.pi**2, 2.25 + np.pi**2], rtol=1e-5)


@pytest.mark.parametrize("sampler", ["uniform", "sobol"])
def test_points_follow_any_multiple_of_a_density(sampler):
    points = draw_points(Setup(5000, "interval", sampler=sampler, density="x^2"), 0)
    assert stats.kstest(points[:, 0], lambda x: x**3).pvalue > 0.01
    again = draw_points(Setup(5000, "interval", sampler=sampler, density="64 * x^2"), 0)
    assert (points == again).all()


@pytest.mark.parametrize("noise", [0, 0.01])
def test_the_graph_is_that_of_the_rotated_noisy_points(noise):
    setup = Setup(400, "sphere", ambient_dimension=20, ambient_noise=noise)
    graph = sample_graph(setup, 0, 4)
    rotation, squares = np.linalg.lstsq(graph.points, graph.ambient_points)[:2]
    np.testing.assert_allclose(rotation @ rotation.T, np.eye(3), atol=noise + 1e-12)
    assert np.sqrt(squares.mean() / 400) == pytest.approx(noise, rel=0.05, abs=1e-12)
    joined = cdist(graph.ambient_points, graph.ambient_points) <= setup.epsilon
    values = np.linalg.eigvalsh(laplacian(joined - np.eye(400)))[:4]
    np.testing.assert_allclose(graph.graph_values * np.pi * setup.epsilon**2, values, atol=1e-7)


def test_noise_that_vanishes_faster_than_epsilon_keeps_the_limit():
    keys = {"domain": "circle", "sampler": "sobol", "eigenvectors": 3, "ambient_dimension": 8}
    sweep = study(**keys, sizes=[256, 4096], epsilon="2 * m^(-1/3)", ambient_noise="10 / m")
    coarse, fine = (miss(problem, 3) for problem in sweep.problems(next(sweep.variants())))
    assert fine < 0.02 < coarse


@given(st.integers(1, 6), st.floats(0.2, 1))
def test_a_users_kernel_has_the_moments_of_its_formula(d, edge):
    step = find_kernel(function(f"3.0 * (r <= {edge})"))
    assert step.spread(d) == pytest.approx(edge**2 * d / (d + 2), rel=3e-4)
    assert find_kernel("gaussian", 12.0).spread(d) == pytest.approx(d / 144)


@pytest.mark.parametrize("boundary", ["neumann", "dirichlet"])
@pytest.mark.parametrize("normalization", ["unnormalized", "symmetric", "random_walk"])
def test_each_error_equals_its_dense_formula(normalization, boundary):
    m, setup = 500, Setup(500, normalization=normalization, boundary=boundary)
    limit, points, epsilon = setup.limit.closed_form(4), draw_points(setup, 0), setup.epsilon
    weights = radius_weights(points, epsilon)
    kept = np.minimum(points, 1 - points).min(axis=1) >= epsilon / 2 * setup.dirichlet
    is_walk = normalization == "random_walk"
    operator = laplacian(weights, "unnormalized" if is_walk else normalization)[kept][:, kept]
    operator *= 8 / epsilon**2 / (m if normalization == "unnormalized" else 1)
    mass = weights.sum(axis=1)[kept] if is_walk else np.ones(kept.sum())
    values, vectors = linalg.eigh(operator, np.diag(mass), subset_by_index=(0, 3))
    q, psi, root = np.zeros((m, 4)), limit_vectors(setup, limit, points), np.ones((m, 1))
    q[kept], root[kept, 0] = vectors, np.sqrt(mass / mass.mean())
    for space in ([0], [1, 2], [3]):
        target = psi[:, space] * root
        turn = linalg.orthogonal_procrustes(
            q[:, space] * root, target / linalg.norm(target, axis=0)
        )
        q[:, space] = q[:, space] @ turn[0]
    e, exact = q / linalg.norm(q, axis=0) - psi, np.where(limit.values > 0, limit.values, np.nan)
    expected = {
        "eigenvalue": abs(values - exact) / exact,
        "l2": linalg.norm(e, axis=0),
        "sup": np.sqrt(m) * abs(e).max(axis=0),
        "h1": np.sqrt(abs(np.diag(e[kept].T @ operator @ e[kept])) / mass.mean() / exact),
    }
    row = run_trial(setup, 0, limit)
    spaces = eigenspace_summary(pd.DataFrame([row]), limit.values).set_index("index")
    assert spaces["multiplicity"].tolist() == [1] * setup.dirichlet + [2, 1]
    for name, each in expected.items():
        assert row[f"{name}_error"] == pytest.approx(each[limit.values > 0].mean(), rel=1e-4)
        found = spaces.loc[[2, 4], f"{name}_error_mean"].tolist()
        assert found == pytest.approx([each[1:3].mean(), each[3]], rel=1e-3)


def test_errors_vanish_for_a_walk_whose_eigenvectors_are_skew():
    choices = {"density": "exp(2 * x * y + x^2)", "normalization": "density_corrected"}
    setup = Setup(2**14, "circle", sampler="sobol", given_degree=300, **choices)
    assert run_trial(setup, 0, setup.limit.closed_form(3))["l2_error"] < 0.003


def test_the_sphere_example_matches_the_published_errors_at_its_first_size():
    config = read_settings(ROOT / "config/examples/calder.yaml")
    sweep = resolve(config)["calder"]
    problems = list(sweep.problems(next(sweep.variants())))
    published = [0.45233, 0.41041, 0.37218, 0.33483]
    assert [problem.epsilon for problem in problems] == pytest.approx(published, rel=3e-3)
    limit = problems[0].limit.closed_form(9)
    errors = [run_trial(problems[0], seed, limit)["eigenvalue_error"] for seed in range(16)]
    assert abs(np.mean(errors) - 0.0501) < 4 * stats.sem(errors)


def test_the_best_bandwidth_and_its_slopes_are_found_with_honest_intervals():
    """ε² + 1/(mε) is least at ε = (2m)^(−1/3), where it falls as m^(−2/3)."""
    rng, sizes, held = np.random.default_rng(0), 2 ** np.arange(6, 12), []
    epsilon = np.tile(np.geomspace(0.03, 0.4, 25), (6, 1))
    for _ in range(100):
        blur, noise = rng.gamma(16, 1 / 16, (2, 6, 5, 1))
        errors = blur * epsilon[:, None] ** 2 + noise / (sizes[:, None] * epsilon)[:, None]
        best = optimum(errors, sizes, epsilon)
        laws = (best.epsilon.law, -1 / 3), (best.error.law, -2 / 3)
        held.append([law.ci_low < slope < law.ci_high for law, slope in laws])
        truth = (2 * sizes) ** (-1 / 3)
        held[-1].append(((best.epsilon.ci_low < truth) & (truth < best.epsilon.ci_high)).mean())
    assert (np.mean(held, axis=0) >= 0.9).all()
    assert best.epsilon.law.ci_high - best.epsilon.law.ci_low < 0.15
    narrow = optimum(errors[..., 11:], sizes, epsilon[:, 11:])
    assert narrow.at_edge[-3:].all()
    assert not narrow.at_edge[0]


@pytest.mark.parametrize(
    ("keys", "radii"),
    [
        ({"epsilon": "0.25"}, [0.25]),
        ({"epsilon": ["1/4", "1 + m^(-1/2)"]}, [0.25, 1.1]),
        ({"epsilon": {"from": "0.1", "to": "0.4", "steps": "3"}}, [0.1, 0.2, 0.4]),
        ({"epsilon": "m^(-1/2)", "bandwidth_factor": [1, 2]}, [0.1, 0.2]),
        ({"degree": "pi * sqrt(m)", "bandwidth_exponent": [0.5, 1]}, [0.1**0.5]),
        ({"degree": 9, "connect": "self_tuning", "cutoff": [2, 3]}, [0.3 / np.pi**0.5]),
    ],
)
def test_bandwidths_are_as_written_and_idle_keys_add_no_variant(keys, radii):
    sweep = study(sizes=100, **keys)
    assert [next(sweep.problems(v)).epsilon for v in sweep.variants()] == pytest.approx(radii)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"epsilon": "n^(-1/3)"}, "it has 'n', and may use only m"),
        ({"epsilon": "1 - m / 100"}, "gives -0.28 at m = 128"),
        ({"epsilon": "0,3"}, "decimals with a point"),
        ({"epsilon": "2 m"}, "no formula"),
        ({"epsilon": "m.real"}, "no formula"),
        ({"epsilon": "open(m)"}, "it calls 'open'"),
        ({"epsilon": "9^9^9"}, "finite"),
        ({"epsilon": 0}, "greater than 0"),
        ({"epsilon": {"from": 1, "to": 2}}, "a range is three"),
        ({"epsilon": {"from": 1, "to": 2, "steps": 1e9}}, "steps should be"),
        ({"epsilon": 1, "degree": 9}, "Keep one"),
        ({"density": "x - 0.5"}, "density is 'x - 0.5': it is -.*not positive"),
        ({"density": "x[0]"}, r"cannot hold '\['"),
        ({"density": "1 + z"}, "it has 'z'"),
        ({"density": "1e-9 + exp(-1e4 * (x^2 + y^2))"}, "too high to sample"),
        ({"density": "1 + x", "sampler": "nonuniform"}, "a density of its own"),
        ({"density": "2 + x", "domain": "sphere3"}, "no reference for its own limit"),
        ({"domain": "sphere6", "eigenvectors": 9}, "Use 8 or 35"),
        ({"domain": "circle", "boundary": "dirichlet"}, "has no boundary"),
        ({"domain": "sphere", "ambient_dimension": 2}, "already has 3"),
        ({"ambient_dimension": 100, "ambient_noise": 0.1}, "hardly any would be joined"),
        ({"errors": ["l3"]}, "The nearest is 'l2'"),
        ({"guides": "1 / (d - 2)"}, "between -10 and 10"),
    ],
)
def test_what_has_no_meaning_is_refused_with_the_reason(keys, message):
    with pytest.raises(ValueError, match=message):
        study(**keys)


def test_the_choice_of_built_in_errors_and_guides_changes_no_key():
    plain, other = study(), study(errors=["h1", "sup"], guides=[-0.5])
    assert [c.key for c in plain.computations()] == [c.key for c in other.computations()]
