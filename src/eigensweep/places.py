"""Where things are: the package's own files, and a run's files relative to its folder."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it beside src/.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
SCRIPTS = WORKFLOW / "scripts"
SNAKEFILE = str(WORKFLOW / "Snakefile")

CONFIG = Path("config/config.yaml")
STYLE = Path("matplotlibrc")
RESULTS = Path("results")
RECORD = "study.json"
CACHE = RESULTS / "cache"
LOGS = RESULTS / "logs"
STATE = Path(".snakemake/eigensweep")
SNAPSHOTS = STATE / "inputs"
