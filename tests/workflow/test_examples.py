import pytest
from project import ROOT

from eigensweep.config.files import read_settings

EXAMPLES = sorted(path.stem for path in (ROOT / "config/examples").glob("*.yaml"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_at_a_small_size(project, name):
    file = f"config/examples/{name}.yaml"
    project.command("run", file, "--config", "sizes=[300]", "size=500", "samples=300", "trials=2")
    text = project.report_text()
    for study in read_settings(ROOT / file)["studies"]:
        assert study in text
        assert any((project.results / study).glob("*.png"))


def test_enough_sizes_and_bandwidths_give_estimates_and_too_few_say_what_to_add(project):
    rich = {"kind": "convergence", "bandwidth_factor": [1, 1.4, 2], "seed": [0, 1]}
    project.configure(
        studies={"rich": rich, "poor": {"kind": "convergence"}},
        sizes=[32, 1024, 2048, 8192, 16384],
        trials=5,
    )
    project.run()
    rich, poor = (project.table(f"{study}/eigenvalues.csv") for study in ("rich", "poor"))
    assert rich["root_seed"].tolist() == [0] * 4 + [1] * 4
    assert rich["reference"].between(rich["ci_low"], rich["ci_high"]).all()
    assert project.table("rich/extrapolation.csv").query("m == 32")["fitted"].isna().all()
    assert (project.results / "rich/extrapolation.pdf").exists()
    assert poor["estimate"].isna().all()
    assert "add 2 more values of bandwidth_factor" in poor["note"][0]


def test_a_polygon_is_cached_by_its_content_and_not_its_name(project):
    def run(file, text):
        (project.folder / file).write_text(text)
        project.configure(
            studies={"s": {"kind": "convergence", "domain": file, "sizes": [300], "trials": 2}}
        )
        project.run("results/s/summary.csv")
        return project.stamps("cache/**/*.*"), project.table("s/eigenvalues.csv")["reference"][1]

    first = run("it's a $shape.txt", "0 0\n3 0\n3 2\n0 2")
    assert first[1] == pytest.approx(1.0966227, rel=1e-4)
    assert run("other.wkt", "POLYGON ((3 2, 3 0, 0 0, 0 2, 3 2))") == first
    assert run("other.wkt", "POLYGON ((6 4, 6 0, 0 0, 0 4, 6 4))")[1] == pytest.approx(first[1] / 4)


def test_a_count_that_splits_a_meshed_eigenspace_stops_before_any_trial(project):
    project.configure(studies={"s": {"kind": "convergence", "domain": "lshape"}})
    assert "Use 3 or 5" in project.run(succeeds=False)
    assert not project.stamps()
