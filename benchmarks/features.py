"""Each one-file command's job: its input, and its computation by eigensweep and by a peer.

Imports are inside the functions, so that a cold call pays for its own and no others.
"""

import time
from pathlib import Path

import numpy as np


class Modes:
    sizes, noun, peer_name = (8192, 131_072), "points", "`eigsh` or PyAMG"

    def write(self, size: int) -> list[str]:
        angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
        rim = self._rim(angles) * np.exp(1j * angles)
        np.savetxt("flower.txt", np.column_stack([rim.real, rim.imag]))
        return ["modes", "flower.txt", f"--size={size}", "--connect=radius"]

    def _rim(self, angles: np.ndarray) -> np.ndarray:
        return 1 + 0.3 * np.cos(5 * angles) + 0.1 * np.sin(2 * angles)

    def load(self, size: int) -> tuple[np.ndarray, float]:
        x, y = np.random.default_rng(0).uniform(-1.4, 1.4, (2, 3 * size))
        points = np.column_stack([x, y])[np.hypot(x, y) < self._rim(np.arctan2(y, x))][:size]
        return points, (3.3 * np.log(size) ** 1.5 / size) ** 0.5

    def ours(self, points: np.ndarray, radius: float) -> np.ndarray:
        import eigensweep as es

        return es.eigenpairs(points, 4, radius=radius).vectors

    def peer(self, points: np.ndarray, radius: float) -> np.ndarray:
        from benchmarks.eigensolver_peers import Problem, multigrid, smallest

        solve = smallest if len(points) < 50_000 else multigrid
        return solve(Problem(points, 4, radius), 1e-4)[1]


class Embed:
    sizes, noun, peer_name, width = (2000, 20_000), "points", "LTSA", 3

    def write(self, size: int) -> list[str]:
        from eigensweep.geometry.sheets import sheet

        turn = np.linalg.qr(np.random.default_rng(0).normal(size=(self.width, 3))).Q
        points = sheet("s_curve", size, 0, 0)[0] @ turn.T
        points += np.random.default_rng(1).normal(0, 0.1 / self.width**0.5, points.shape)
        np.savetxt("points.csv", points, "%.6f", ",")
        return ["embed", "points.csv"]

    def load(self, size: int) -> tuple[np.ndarray]:
        return (np.loadtxt("points.csv", delimiter=","),)

    def ours(self, points: np.ndarray) -> np.ndarray:
        from eigensweep.manifold import Unfolding

        return Unfolding().fit_transform(points)

    def peer(self, points: np.ndarray) -> np.ndarray:
        from sklearn.manifold import LocallyLinearEmbedding

        model = LocallyLinearEmbedding(n_neighbors=16, method="ltsa", random_state=0)
        return model.fit_transform(points)


class EmbedWide(Embed):
    sizes, noun, width = (5000,), "points in 500 dimensions", 500


class Roles:
    sizes, noun, peer_name = (300, 3000), "nodes", "the dense formula"

    def write(self, size: int) -> list[str]:
        import networkx as nx

        nx.write_edgelist(nx.powerlaw_cluster_graph(size, 4, 0.3, seed=0), "edges.txt", data=False)
        return ["roles", "edges.txt"]

    def load(self, size: int) -> tuple[np.ndarray]:
        weights = np.zeros((size, size))
        weights[*np.loadtxt("edges.txt", int).T] = 1
        return (weights + weights.T,)

    def ours(self, weights: np.ndarray) -> np.ndarray:
        import eigensweep as es

        return es.graphwave(weights).to_numpy()

    def peer(self, weights: np.ndarray) -> np.ndarray:
        from benchmarks.role_peers import dense_formula

        return dense_formula(weights, [0.5, 1, 2, 4], range(4, 101, 4))


class Kernels(Roles):
    sizes, peer_name = (200, 2000), "affinis"

    def write(self, size: int) -> list[str]:
        return ["kernels", *super().write(size)[1:]]

    def load(self, size: int) -> tuple[np.ndarray]:
        (weights,) = super().load(size)
        return (np.diag(weights.sum(axis=1)) - weights,)

    def ours(self, laplacian: np.ndarray) -> np.ndarray:
        from eigensweep.kernels import forest_correlation, threshold_connected

        return threshold_connected(correlation := forest_correlation(laplacian)) * correlation

    def peer(self, laplacian: np.ndarray) -> np.ndarray:
        from affinis.filter import threshold_connected
        from affinis.proximity import forest_correlation

        return threshold_connected(correlation := forest_correlation(laplacian)) * correlation


FEATURES = {
    "modes": Modes(),
    "embed": Embed(),
    "wide": EmbedWide(),
    "roles": Roles(),
    "kernels": Kernels(),
}


def print_call_times(name: str, size: int, side: str) -> None:
    """A first call with its imports, and the best of the later ones that fit in a few seconds."""
    arguments, times = FEATURES[name].load(size), []
    while len(times) < 2 or (sum(times) < 4 and len(times) < 10):
        start = time.perf_counter()
        getattr(FEATURES[name], side)(*arguments)
        times.append(time.perf_counter() - start)
    print(times[0], min(times[1:]))


def plain_script(name: str, size: int) -> None:
    """The least that a user would write without a workflow: the peer, one table and one figure."""
    import pandas as pd
    from matplotlib.figure import Figure

    result = FEATURES[name].peer(*FEATURES[name].load(size))
    pd.DataFrame(result).to_csv(Path("result.csv"))
    figure = Figure()
    figure.subplots().scatter(result[:, 0], result[:, 1], s=2, rasterized=True)
    for extension in ("png", "pdf"):
        figure.savefig(f"result.{extension}", dpi=300)
