"""What the studies of a given graph share."""

from typing import Annotated

from eigensweep.studies.fields import name_or_file

# The gallery itself needs NetworkX, which other studies should not wait for.
BUILT_IN = ("barbell", "houses", "fans", "stars", "varied", "karate", "dgm")
GraphName = Annotated[str, *name_or_file(BUILT_IN)]
