import numpy as np
import pandas as pd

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
