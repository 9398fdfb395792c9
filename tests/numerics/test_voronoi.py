import itertools

import numpy as np
import pytest
import shapely
from scipy import linalg
from scipy.spatial import ConvexHull, Voronoi

from eigensweep.geometry.domains import domain
from eigensweep.voronoi.domain_cells import domain_cells

PI2 = np.pi**2
# Dauge; Trefethen and Betcke; Driscoll.
L_NEUMANN = [0, 1.475621824, 3.534031367, PI2, PI2, 11.3894794, 12.57238732, 2 * PI2, 21.42473354]
L_DIRICHLET = [9.639723844, 15.19725193, 2 * PI2, 29.52148111, 31.91263596]
DRUMS = [2.537944, 3.655509714, 5.175559356, 6.537557444, 7.248077863]


def drawn(shape, count, seed=0):
    return shape.place(np.random.default_rng(seed).random((4 * count, shape.dimension)))[:count]


def estimates(name, count, dirichlet, size=8192):
    shape = domain(name)
    return domain_cells(drawn(shape, size), shape, dirichlet).eigenpairs(count)[1]


@pytest.mark.parametrize("name", ["box", "cube"])
def test_weights_volumes_and_leaks_are_those_of_qhull(name):
    shape, size = domain(name), 120
    cells = domain_cells(points := drawn(shape, size), shape, dirichlet=True)
    points, axes = points[cells.order], np.eye(shape.dimension)
    # Mirror images in the walls cut the cells to the box.
    mirrors = [points + 2 * (wall - points) * axis for axis in axes for wall in (0, 1)]
    diagram = Voronoi(np.vstack([points, *mirrors]))
    weights, leak = np.zeros((size, size)), np.zeros(size)
    for (i, j), ridge in zip(np.sort(diagram.ridge_points), diagram.ridge_vertices, strict=True):
        step = diagram.points[j] - diagram.points[i]
        if i < size and (j < size or j % size == i):
            flat = diagram.vertices[ridge] @ linalg.null_space(step[None])
            weight = (np.ptp(flat) if name == "box" else ConvexHull(flat).volume) / linalg.norm(
                step
            )
            if j < size:
                weights[i, j] = weights[j, i] = weight
            else:
                leak[i] += 2 * weight
    regions = (diagram.regions[region] for region in diagram.point_region[:size])
    assert cells.volumes == pytest.approx([ConvexHull(diagram.vertices[r]).volume for r in regions])
    assert cells.graph.weights.toarray() == pytest.approx(weights, abs=1e-8)
    assert cells.leak == pytest.approx(leak)
    expected = linalg.eigvalsh(np.diag(weights.sum(1) + leak) - weights, np.diag(cells.volumes))
    assert np.sort(cells.eigenpairs(4)[0].values) == pytest.approx(expected[:4])


def test_a_lattice_gives_the_five_point_stencil():
    points = (np.array(list(itertools.product(range(9), repeat=2))) + 0.5) / 9
    cells = domain_cells(points, domain("box"), dirichlet=False)
    assert cells.graph.weights.data == pytest.approx(np.ones(4 * 9 * 8))
    assert cells.volumes == pytest.approx(np.full(81, 1 / 81))


@pytest.mark.parametrize(
    ("name", "dirichlet", "expected"),
    [
        ("lshape", False, L_NEUMANN),
        ("lshape", True, L_DIRICHLET),
        ("drum1", True, DRUMS),
        ("drum2", True, DRUMS),
        ("disk", True, [2.404825558**2, 3.83170597**2, 3.83170597**2]),
    ],
)
def test_one_graph_gives_published_eigenvalues(name, dirichlet, expected):
    assert estimates(name, len(expected), dirichlet) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("dirichlet", [False, True])
def test_nothing_crosses_a_slit_far_thinner_than_a_cell(dirichlet):
    from eigensweep.geometry.finite_elements import mesh_spectrum

    slit = (
        "POLYGON ((0 0, .4995 0, .5 .6, .5005 0, 1 0, 1 1, 0 1, 0 0), (.7 .2, .9 .2, .9 .5, .7 .2))"
    )
    expected = mesh_spectrum(domain(slit), 3, dirichlet, tolerance=2e-3).values
    assert estimates(slit, 3, dirichlet) == pytest.approx(expected, rel=4e-3)


def test_map_coordinates_change_nothing():
    shape = domain("lshape")
    far = domain(shapely.transform(shape.shape, lambda xy: 30 * xy + [5e5, 6e6]).wkt)
    points = drawn(shape, 1000)
    near = domain_cells(points, shape, True).eigenpairs(3)[1]
    assert domain_cells(30 * points + [5e5, 6e6], far, True).eigenpairs(3)[1] == pytest.approx(
        near / 900
    )


@pytest.mark.parametrize("name", ["box", "lshape", "drum2", "disk", "cube"])
@pytest.mark.parametrize("size", [2, 5, 30])
def test_even_a_few_points_have_cells(name, size):
    shape = domain(name)
    cells = domain_cells(drawn(shape, size), shape, dirichlet=True)
    assert cells.volumes.sum() == pytest.approx(shape.volume, rel=0.3)
    assert (cells.eigenpairs(2)[1] > 0).all()
