import re

import numpy as np
import pytest
import yaml
from project import ROOT


def test_the_manuals_examples_run_and_an_edit_recomputes_only_what_uses_it(folder):
    page, studies = (ROOT / "docs/laboratory.md").read_text("utf-8"), {}
    for name, source in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        folder.write(name, source)
    for block in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL):
        studies |= yaml.safe_load(block)["studies"]
    folder.write("all.yaml", yaml.safe_dump({"studies": studies, "sizes": [200, 400], "trials": 3}))
    folder.command("run", "all.yaml")
    text = folder.report_text()
    assert len(studies) == 5
    assert all(words in text for words in [*studies, "split error", "Helix", "is least"])

    trials = folder.table("own error/trials.parquet")
    splits = (trials["eigenvalue_3"] - trials["eigenvalue_2"]) / np.pi**2
    assert trials["split_error"].tolist() == pytest.approx(splits.tolist())
    assert folder.table("own domain/eigenvalues.csv")["aligned_cosine"].min() > 0.95
    means = folder.table("best radius/summary.csv").groupby("m")["sup_error_mean"].min()
    best = folder.table("best radius/optimal.csv").query("error == 'sup_error'")
    assert best["least"].tolist() == pytest.approx(means.tolist())

    def rerun(old, new):
        before = folder.stamps("*/*.csv") | folder.stamps()
        folder.edit("kernel.py", old, new)
        folder.command("run", "all.yaml", *(f"results/{s}/eigenvalues.csv" for s in studies))
        changed = dict((folder.stamps("*/*.csv") | folder.stamps()).items() - before.items())
        folders = [name.partition("/")[0] for name in changed]
        return folders.count("cache"), set(folders), folder.contents("own kernel")["summary.csv"]

    first = folder.contents("own kernel")["summary.csv"]
    computed, touched, edited = rerun("r**2", "r**3")
    assert (computed, touched) == (6, {"cache", "own kernel"})
    assert edited != first
    assert rerun("r**3", "r**2") == (0, {"own kernel"}, first)
