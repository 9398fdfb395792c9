import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.preprocessing import scale

import eigensweep as es
from eigensweep.geometry.sheets import recovery, sheet


def test_a_users_table_is_embedded_with_its_ids_and_settings_that_do_not_apply_cost_nothing(
    project,
):
    points, truth = sheet("s_curve", 400, 0, 0)
    ids = [f"{number:04}" for number in range(400, 0, -1)]
    table = pd.DataFrame(points, pd.Index(ids, name="id"), list("xyz"))
    table.assign(side=np.where(truth[:, 0] > 0, "$up", "down")).to_csv(project.folder / "p.csv")
    project.configure(studies={"e": {"kind": "embedding", "points": "p.csv", "width": ["auto", 2]}})
    project.run()

    embedding = pd.read_csv(project.results / "e/embedding.csv", dtype={"id": str}).query(
        "variant == 2"
    )
    assert embedding["id"].tolist() == ids
    assert recovery(embedding[["x1", "x2"]].to_numpy(), truth) > 0.99
    assert project.table("e/scores.csv")["coordinates"].tolist() == ["x y z"] * 2
    assert len(project.stamps("cache/**/*.npz")) == 1
    assert "Embeddings of p.csv" in project.report_text()


def test_embed_chooses_by_itself_and_says_when_not_to_trust_a_picture(folder):
    wine = load_wine(as_frame=True)
    names = [f"a cultivar with a long name, number {number}" for number in wine.target]
    wine.data.assign(label=names).to_csv(folder.folder / "wine.csv", index=False)
    assert "auto chose" in folder.command("embed", "wine.csv", "--standardize")
    study = es.load(folder.results / "wine-embedding")
    table, tried = study["embedding"], study["comparison"].set_index("tried")
    assert table["id"].tolist() == [str(row) for row in range(1, 179)]
    assert table["label"].tolist() == names
    scaled, chosen = scale(wine.data), study["scores"]["method_used"][0]
    for method, places in [("pca", PCA(2).fit_transform(scaled)), (chosen, table[["x1", "x2"]])]:
        expected = trustworthiness(scaled, places, n_neighbors=10)
        assert tried["trustworthiness"][method] == pytest.approx(expected)
    assert tried["trustworthiness"][chosen] > tried["trustworthiness"].max() - 0.01
    assert tried["accuracy"][chosen] > 0.9
    assert "Do not trust" not in folder.report_text("wine-embedding")
    legend = study.figure("embedding").legends[0].get_texts()
    assert {entry.get_text().replace("\n", " ") for entry in legend} == set(names)

    ids = [f"w{row}" for row in range(178)]
    pd.DataFrame(cdist(scaled, scaled), pd.Index(ids, name="id"), ids).to_csv(
        folder.folder / "d.csv"
    )
    words = "d.csv", "--metric=precomputed", "--method=hessian", "--neighbors=6"
    assert "Do not trust this picture: a few points" in folder.command("embed", *words)
    assert "Do not trust this picture" in folder.report_text("d-embedding")
    pca = folder.table("d-embedding/comparison.csv").iloc[0]
    assert pca["trustworthiness"] == pytest.approx(tried["trustworthiness"]["pca"])
