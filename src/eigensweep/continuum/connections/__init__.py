"""The ways to join points into a graph. A new one is a subclass of `Connection` and a line here.

Reading a config imports these modules, so their methods import what needs SciPy.
"""

from eigensweep.continuum.connections.adaptive import Neighbors, SelfTuning
from eigensweep.continuum.connections.radius import Connection
from eigensweep.continuum.connections.voronoi import Voronoi

CONNECTIONS = {
    "radius": Connection(),
    "neighbors": Neighbors(),
    "self_tuning": SelfTuning(),
    "voronoi": Voronoi(),
}
