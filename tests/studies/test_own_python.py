"""A user's Python: what goes into its key, and how a mistake in it is reported."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest

from eigensweep.continuum.random_graph import draw_points
from eigensweep.continuum.trial import run_trial
from eigensweep.geometry.domains import DOMAINS, described, description
from eigensweep.studies import sources
from eigensweep.studies.kinds import resolve

RING = """
import numpy as np
import eigensweep as es

class Ring(es.Domain):
    dimension, volume = 1, 2 * np.pi
    def sample(self, count, rng):
        angles = rng.uniform(0, 2 * np.pi, count)
        return np.c_[np.cos(angles), np.sin(angles)]
    def eigenpairs(self, points, count):
        return [0, 1, 1], np.c_[np.ones(len(points)), points]
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Each call is a new run, in a folder of its own."""

    def study(files, **keys):
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        monkeypatch.chdir(folder)
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        entry = {"kind": "convergence", "sizes": 200, "eigenvectors": 3}
        return resolve({"studies": {"s": keys if "kind" in keys else entry | keys}})["s"]

    return study


def first(study):
    return next(study.problems(next(study.variants())))


def test_the_key_covers_what_the_file_imports_from_beside_it_and_nothing_else(study):
    files = {
        "my.py": "def eta(r):\n    import parts.shape\n    return parts.shape.bump(r)",
        "parts/shape.py": "from . import power\nbump = lambda r: 1 - r**power.VALUE",
        "parts/power.py": "from base import TWO as VALUE",
        "base.py": "TWO = 2",
        "unused.py": "",
    }

    def key_and_weight(files, file="my.py"):
        sweep = study(files, kernel=f"{file}:eta")
        return next(sweep.computations()).key, first(sweep).weights.weights(np.array([0.25]))[0]

    key, weight = key_and_weight(files)
    assert weight == 0.75
    assert key_and_weight(files | {"unused.py": "x = 1"}) == (key, weight)
    moved = {f"my code/{name}": text for name, text in files.items()}
    assert key_and_weight(moved, "my code/my.py") == (key, weight)
    other, weight = key_and_weight(files | {"base.py": "TWO = 1"})
    assert (other != key, weight) == (True, 0.5)


def test_a_file_may_have_any_name_and_line_ends_and_hold_dataclasses(study):
    source = "\ufefffrom dataclasses import dataclass\r\n@dataclass\r\nclass A:\r\n  é: 'int'\r\n"
    sweep = study({"my-1.2 é.py": source + "eta = lambda r: A(2).é"}, kernel="my-1.2 é.py:eta")
    assert first(sweep).weights.spread(2) == pytest.approx(0.5)


def test_an_error_function_sees_the_trial_and_cannot_change_it(study):
    source = "def gap(t):\n t.reference_values[:] += 1\n return t.values[1] - t.reference_values[1]"
    problem = first(study({"my.py": source}, errors=["l2", "my.py:gap"]))
    rows = [run_trial(problem, 0, problem.limit.closed_form(3)) for _ in range(2)]
    assert rows[0] == rows[1]
    assert rows[0]["gap_error"] == pytest.approx(rows[0]["eigenvalue_2"] - np.pi**2 - 1)


def test_a_job_on_a_cluster_has_the_code_as_it_was_when_the_run_began(study):
    source = RING + "eta = lambda r: 1 - r\nrho = lambda x: 2\ngap = lambda trial: 1"
    keys = {"kernel": "my.py:eta", "density": "my.py:rho", "errors": "my.py:gap"}
    sweep = study({"my.py": source}, domain="my.py:Ring", normalization="density_corrected", **keys)
    expected = sweep.sources(), sweep.readings(), [c.key for c in sweep.computations()]
    sent = pickle.dumps(sweep)
    sources.READ.clear()
    Path("my.py").unlink()
    sweep = pickle.loads(sent)
    assert first(sweep).kernel in sources.READ.values()
    assert (sweep.sources(), sweep.readings(), [c.key for c in sweep.computations()]) == expected


def test_a_density_on_the_interval_may_keep_its_column(study):
    problem = first(
        study({"my.py": "rho = lambda x: 1 + x"}, domain="interval", density="my.py:rho")
    )
    formula = first(study({}, domain="interval", density="1 + x"))
    assert (draw_points(problem, 0) == draw_points(formula, 0)).all()


@pytest.mark.parametrize(
    ("old", "new", "remark"),
    [
        ("", "", "dimension 1 and volume 6.283$"),
        ("1, 2 * np.pi\n", "1, np.pi\n", r"Check it: .* a volume of 6\.[1-4]$"),
        ("1, 2 * np.pi\n", "2, 2 * np.pi\n", "Check it: .* dimension 1.0$"),
        ("np.sin(angles)", "np.sin(angles) / 3", "Check it: .* not look uniform"),
        ("[0, 1, 1]", "[0, 2, 2]", "Check it: eigenvalue 2 is 2, but"),
    ],
)
def test_a_domain_whose_points_belie_it_gets_a_remark(study, old, new, remark):
    (line,) = study({"my.py": RING.replace(old, new)}, domain="my.py:Ring").readings()
    assert re.search(remark, line)


@pytest.mark.parametrize("name", DOMAINS)
def test_no_true_domain_gets_a_remark(study, name):
    source = f"""
import eigensweep as es
from eigensweep.geometry.domains import domain
from eigensweep.geometry.sampling import sample
shape = domain({name!r})
class Copy(es.Domain):
    dimension, volume, has_boundary = shape.dimension, shape.volume, shape.has_boundary
    def sample(self, count, rng):
        return sample(shape, "uniform", count, rng)
    def eigenpairs(self, points, count):
        exact = shape.spectrum(count, False)
        return exact and (exact.values, exact.functions(points))
"""
    (line,) = study({"my.py": source}, kind="modes", domain="my.py:Copy").readings()
    assert "Check" not in line


def test_stored_results_keep_no_code_of_a_domain(study):
    definition = first(study({"my.py": RING}, domain="my.py:Ring")).domain
    assert "def " not in description(definition)
    assert described(description(definition)).volume == 2 * np.pi


@pytest.mark.parametrize(
    ("key", "source", "message"),
    [
        ("kernel", "\ndef f(r)\n  return r", "my.py, line 2: SyntaxError"),
        ("kernel", "\n\nimport not_installed", "my.py, line 3: ModuleNotFoundError"),
        ("kernel", "def f(r):\n  return np.exp(-r)", "my.py, line 2: NameError: name 'np'"),
        ("kernel", "def f(r):\n  return max(r, 0)", "line 2: ValueError.*It is given one array"),
        ("kernel", "from helper import g as f", "helper.py, line 2: ZeroDivisionError"),
        ("kernel", "import sys\nsys.exit(3)", "my.py, line 2: SystemExit"),
        ("kernel", "def f(r, s): pass", "my.py:f: TypeError.*missing 1"),
        ("kernel", "def g(r): pass", "defines no function or class 'f'"),
        ("kernel", "def f(r): pass", "should be real numbers, not None"),
        ("kernel", "def f(r): return 0.5 - r", "cannot be negative"),
        ("kernel", "def f(r): return 0 * r", "zero at every distance"),
        ("kernel", "def f(r): return r + float('inf')", "should be finite"),
        ("kernel", "def f(r): return 1 / r", r"is inf at \(0\)"),
        ("kernel", "def f(r): return (1 - r) / sum(1 - r)", "no need to normalise"),
        ("density", "def f(x): return x[:, 0] / x[:, 0].max()", "no need to normalise"),
        ("kernel", b"def f(r): return 1\n\n\n# caf\xe9", "not text in UTF-8"),
        ("density", "def f(x): return x", r"shape \(\d+,\), not"),
        ("density", "def f(x):\n  return x[:, 2]", "my.py, line 2: IndexError"),
        ("errors", "def f(t):\n  return t.eigenvalues", "my.py, line 2: AttributeError"),
        ("errors", "def f(t): return t.values", "should return one number"),
        ("domain", "def f(): pass", "subclass of eigensweep.Domain"),
        ("domain", RING.replace("def sample", "def draw"), "abstract"),
        ("domain", RING.replace("volume", "area"), "no attribute 'volume'"),
        ("domain", RING.replace("= 1, 2", "= 3, 2"), "dimension is 3"),
        ("domain", RING.replace("rng.uni", "np.random.uni"), "with its rng alone"),
        ("domain", RING.replace("np.c_[np.cos", "np.r_[np.cos"), "a row for each"),
        ("domain", RING.replace("[0, 1, 1]", "[0, 1]"), "arrays of shape"),
        ("domain", RING.replace("[0, 1, 1]", "[0, -1, -1]"), "ascend from 0"),
        ("domain", RING.replace("points]", "points + 1]"), "2 to 3 are not orthogonal"),
        ("domain", RING.replace("def eigenpairs", "def other"), "gives no eigenpairs"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_reported_as_the_config_is_read(study, key, source, message):
    source = source.replace("Ring", "f") if key == "domain" else source
    with pytest.raises(ValueError, match=message) as caught:
        study({"my.py": source, "helper.py": "def g(r):\n  return 1 / 0"}, **{key: "my.py:f"})
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"kernel": "other.py:f"}, "there is no file other.py"),
        ({"kernel": "my.py"}, "as in my.py:name"),
        ({"errors": "my.py:l2"}, "already an error called l2"),
        ({"domain": "my.py:Ring", "sampler": "sobol"}, "draws its own points"),
        ({"domain": "my.py:Ring", "boundary": "dirichlet"}, "nothing says where"),
        ({"domain": "my.py:Ring", "eigenvectors": 5}, "needs 5 eigenpairs, and Ring gives 3"),
    ],
)
def test_a_use_that_cannot_work_is_refused(study, keys, message):
    with pytest.raises(ValueError, match=message):
        study({"my.py": RING + "l2 = lambda trial: 1"}, **keys)
