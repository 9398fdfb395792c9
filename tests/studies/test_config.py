import json
import re

import jsonschema
import pytest
import yaml
from project import ROOT

from eigensweep.config.reference import generated_files
from eigensweep.studies.kinds import KINDS, load_studies


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, **overrides):
        (tmp_path / "mine.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_studies([tmp_path / "mine.yaml"], overrides)

    return load


def test_a_file_without_studies_keeps_the_shipped_ones(load):
    studies = load("trials: 7")
    assert list(studies) == ["convergence", "box", "lshape"]
    assert studies["convergence"].trials == 7


def test_a_file_with_studies_replaces_them_and_the_command_line_comes_last(load):
    studies = load(
        "trials: 7\nstudies: {a: {kind: convergence}, b: {kind: convergence, trials: 3}}", trials=9
    )
    assert {name: study.trials for name, study in studies.items()} == {"a": 9, "b": 3}


@pytest.mark.parametrize(
    "text",
    [
        "Studies: {s: {Kind: Modes, Domain: L-Shape, SIZE: 1000, Bandwidth-Factor: 1.0}}",
        "studies: {s: {kind: modes, domain: lshape, size: 1e3, show: [1, 2, 2, 3, 4]}}",
        "studies: {s: {<<: {kind: modes, size: 5}, domain: [lshape], size: 10^3}}",
        "\ufeff\r\nstudies:\r\n\r\n  s: {kind: modes, domain: lshape, size: '01000'}\r\n",
        '{"studies": {"s": {"kind": "modes", "domain": "lshape", "size": 1000}}}'.encode("utf-16"),
    ],
)
def test_other_spellings_mean_the_same(load, text):
    assert load(text) == load("studies: {s: {kind: modes, domain: lshape, size: 1000}}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trails: 4", r"trails \(set to '4'\) is not a known key. The nearest is 'trials'"),
        ("trials: 0", "trials is '0': it should be greater than or equal to 1"),
        ("trials: 2.5", "trials is '2.5'"),
        ("trials: yes", "trials is 'yes'"),
        ("trials: 1\ntrials: 2", "line 2: trials is set twice"),
        ("sizes: 32,768", "sizes is '32,768': write a list in brackets"),
        ("sizes: []", "sizes is .*at least 1"),
        ("sizes: [3]", "too few points for 4 eigenvectors"),
        ("bandwidth_factor: nan", "bandwidth_factor is 'nan'"),
        ("trials: -1\nstudies: {a: {kind: modes}}", "trials is '-1'"),
        ("studies: {a: {kind: mode}}", "studies.a.kind is 'mode'. The nearest is 'modes'"),
        ("studies: {a: {domain: box}}", "no kind"),
        ("studies: {a: {kind: modes, domain: bocks}}", "a.domain is 'bocks'.*nearest is 'box'"),
        ("studies: {a: {kind: modes, sizes: [64]}}", "a.sizes .*nearest is 'size'"),
        ("studies: {a: {kind: modes, size: 8, show: [9]}}", "too few points"),
        ("studies: {a: {kind: convergence, eigenvectors: 2}}", "repeated eigenvalue.*Use 1 or 3"),
        ("studies: {a: {kind: convergence, eigenvectors: 5}}", "Use 4 or 6"),
        ("studies: {../up: {kind: modes}}", "cannot name a folder"),
        ("studies: {Cache: {kind: modes}}", "already taken"),
        ("studies: {a: {kind: modes}, A: {kind: modes}}", "already taken"),
        ("studies:", "give each study a name"),
        ("- trials", "key: value"),
        ("studies:\n\ta: 1", "line 2"),
    ],
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


@pytest.mark.parametrize("page", ["config/README.md", "docs/studies.md", "docs/spectra.md"])
def test_the_manuals_configs_have_something_to_compute(load, page):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    for block in blocks:
        studies = load(block)
        assert [name for name in studies if list(studies[name].computations())] == list(
            yaml.safe_load(block)["studies"]
        )


def test_the_schema_key_reference_and_conda_environment_are_up_to_date():
    for name, content in generated_files(KINDS).items():
        assert (ROOT / name).read_text("utf-8") == content, "run `make docs`"


@pytest.mark.parametrize("path", sorted((ROOT / "config").rglob("*.yaml")), ids=lambda p: p.name)
def test_shipped_configs_fit_the_schema_and_the_models(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    schema = json.loads((ROOT / "config/schema.json").read_text("utf-8"))
    config = yaml.safe_load(path.read_text("utf-8"))
    jsonschema.validate(config, schema)
    assert list(load_studies([path])) == list(config["studies"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(config | {"trials": 0}, schema)
