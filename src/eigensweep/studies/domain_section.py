"""The background and algorithm of studies that sample a domain."""

from eigensweep.report.markup import listing, paragraphs, text
from eigensweep.studies.domain_study import DomainStudy
from eigensweep.studies.frames import label

BACKGROUND = r"""Join the nearby points of a random sample from a domain $Omega$, and the
Laplacian of the graph imitates the continuous Laplacian $-Delta$ on $Omega$. Spectral clustering
and manifold learning rest on this: they treat the graph's eigenvectors as eigenfunctions of a shape
that they never see. The imitation is exact only in the limit of many points, which comes slowly.
Published bounds on the error fall as $m^(-1\/(2d))$ for $m$ points in $d$ dimensions (García
Trillos, Gerlach, Hein and Slepčev) or as $m^(-1\/(d+4))$ (Calder and García Trillos,
arXiv:1910.13476), up to logarithms, each under its own rule for the length of the edges.

A point near the boundary simply has fewer neighbours, so nothing flows out, and the limit has
Neumann conditions. On the unit square its eigenfunctions are $cos(n pi x) cos(k pi y)$, with
eigenvalues $pi^2 (n^2 + k^2)$. Where an eigenvalue is repeated, any rotation of its eigenfunctions
is as good as another, so only their span can be compared."""

_PLAIN = r"""*The graph.* Draw $m$ independent uniform points $x_i$ in $Omega$, and with a
bandwidth factor $C$ set
$ epsilon = C (ln m)^(3\/4) / sqrt(m), quad
  w_(i j) = cases(1\/(pi epsilon^2) & "if" norm(x_i - x_j) <= epsilon",", 0 & "otherwise,") quad
  L = D - W, $
where $D$ is the diagonal matrix of the row sums of $W$.

*Its eigenpairs.* The unit eigenvectors $q_1, q_2, dots$ of $L$ are in order of their eigenvalues
$mu_j$. Each connected component gives one exact null vector. The others come from a dense solver
on small graphs and an iteration on large ones, which stops when the residuals
put the eigenvalues within $10^(-8)$ of their size. The estimate of the continuous eigenvalue
$lambda_j$ is $hat(lambda)_j = 8 abs(Omega) mu_j \/ (m epsilon^2)$. The vector $psi_j$ holds the
$j$-th continuous eigenfunction at the points, scaled to unit length."""

_VARIED = r"""*Variations.* Where a study departs from this, its caption says how, and the factor in
$hat(lambda)_j$ follows from the moments of its weights. In $d$ dimensions the rule is $epsilon = C
abs(Omega)^(1\/d) ((ln m)^(3\/2) \/ m)^(a\/d)$, with exponent $a = 1$ unless stated; the L-shape
omits the factor of its area. A stated $epsilon$, or expected degree, takes the place of that rule.
Dirichlet conditions delete the nodes within $epsilon\/2$ of the
boundary. Under a non-uniform density $rho$ the limit is $-"div"(rho^p nabla u) = lambda rho^q u$,
with powers that depend on the graph, and each graph is compared with its own limit. Eigenpairs with
no closed form come from adaptive cubic finite elements."""

_SELF_TUNING = r"""*Self-tuning.* With $sigma_i$ the distance from $x_i$ to the last of as many
neighbours as $epsilon$ holds on average, an edge's length is measured in units of
$sqrt(sigma_i sigma_j)$ rather than $epsilon$ (Zelnik-Manor and Perona)."""

_VORONOI = r"""*Voronoi weights.* Draw $m$ points $x_i$ in $Omega$. Let $V_i$ be the size of the
Voronoi cell of $x_i$, cut to $Omega$, and $ell_(i j)$ that of the side that two cells share. With
$ w_(i j) = ell_(i j) / norm(x_i - x_j), quad L = D - W, quad "solve" quad L q = mu V q, $
where $D$ holds the row sums of $W$. This graph has no bandwidth, and tends to $-Delta$ at any
density; $epsilon$ stands for the mean width of a cell. A side on a Dirichlet boundary adds its size
over its distance to $D$, and the few edges at an inward corner are scaled to give its singular
function the right energy. The estimate $hat(lambda)_j$ is $mu_j$ plus what the finite length of the
edges takes away. The $q_j$ have unit length, as has $psi_j$, the $j$-th continuous eigenfunction at
the points."""

_KEYS = "sampler density ambient_dimension ambient_noise epsilon degree bandwidth_exponent"
_KEYS += " connect kernel normalization boundary"
_USUAL = {key: DomainStudy.model_fields[key].default[0] for key in _KEYS.split()}


def algorithm(study: DomainStudy) -> str:
    if study.connect == ["voronoi"]:
        return _VORONOI
    varied = any(getattr(study, key) != [value] for key, value in _USUAL.items())
    varied |= bool(set(study.domain) - {"box", "lshape"})
    return paragraphs(
        _PLAIN,
        _VARIED * varied,
        _SELF_TUNING * ("self_tuning" in study.connect),
        _VORONOI * ("voronoi" in study.connect),
    )


def settings(study: DomainStudy) -> str:
    """Sentences with the choices that apply, and are neither swept nor the usual ones."""
    variants = list(study.variants())
    used = {key for variant in variants for key, value in variant.items() if value is not None}
    fixed = {key: getattr(study, key)[0] for key in used.difference(study.swept)}
    parts = [
        text(label(fixed, [key])) for key in _USUAL if fixed.get(key, _USUAL[key]) != _USUAL[key]
    ]
    factor = fixed.get("bandwidth_factor")
    if factor and (factor != 1 or "bandwidth_exponent" in used):
        parts.insert(0, f"$C = {factor:g}$")
    sentences = f" The graph has {listing(parts)}." if parts else ""
    if "cutoff" in used:
        cuts = listing(f"{cutoff:g}" for cutoff in study.cutoff)
        sentences += f" The Gaussian is cut at $epsilon$, which is {cuts} standard deviations."
    return sentences
