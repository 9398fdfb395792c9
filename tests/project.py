"""A copy of the checkout, in which tests run the real Snakemake."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml
from pypdf import PdfReader

ROOT = Path(__file__).parents[1]
PARTS = ("Snakefile", "rules", "scripts", "config", "profiles", "envs", "src")

# A user's workflow that builds on this one.
IMPORTING = """
import eigensweep as es

config.update(threshold=0.5, studies={"mine": {"kind": "convergence", "sizes": [32, 64]}})

module sweep:
    snakefile: es.SNAKEFILE
    config: config

use rule * from sweep as sweep_*

rule count:
    input: "results/mine/summary.csv"
    output: "lines.txt"
    resources: mem_mb=500, runtime=5
    shell: "wc -l < {input} > {output}"
"""


def clean_environment():
    dropped = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS")
    return {name: value for name, value in os.environ.items() if name not in dropped}


@dataclass
class Project:
    folder: Path
    library: Path | None = None
    """Where the package is, if not in the folder's own src/."""

    @classmethod
    def checkout(cls, folder, parts=PARTS):
        folder.mkdir(parents=True)
        for part in parts:
            copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy2
            copy(ROOT / part, folder / part)
        return cls(folder)

    @classmethod
    def installed(cls, parent):
        """An empty folder, and a wheel built from the checkout and unpacked elsewhere."""
        source = cls.checkout(
            parent / "source", [*PARTS, "pyproject.toml", "README.md", ".gitignore"]
        )
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
        subprocess.run(build, cwd=source.folder, check=True, capture_output=True)
        shutil.unpack_archive(next(source.folder.glob("dist/*.whl")), parent / "site", "zip")
        shutil.rmtree(source.folder)
        (parent / "my study").mkdir()
        return cls(parent / "my study", parent / "site")

    @classmethod
    def empty(cls, folder):
        """A folder of the user's own, for tests that edit no code."""
        folder.mkdir(parents=True, exist_ok=True)
        return cls(folder, ROOT / "src")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    @property
    def results(self):
        return self.folder / "results"

    def configure(self, **config):
        (self.folder / "config/config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def start(self, *words, cores=2, **options):
        command = [sys.executable, "-m", "snakemake", *words]
        return self._start(command + [f"--cores={cores}"] * bool(cores), **options)

    def _start(self, command, **options):
        options = {"env": clean_environment()} | options
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, **pipes, **options)

    def run(self, *words, succeeds=True, **options):
        return self._finish(self.start(*words, **options), succeeds)

    def python(self, *words, variables=None, **options):
        """A process that imports this copy of the package."""
        library = {"PYTHONPATH": str(self.library or self.folder / "src")}
        environment = clean_environment() | library | (variables or {})
        return self._start([sys.executable, *words], env=environment, **options)

    def command(self, *words, succeeds=True, module="eigensweep", **options):
        return self._finish(self.python("-m", module, *words, **options), succeeds)

    @staticmethod
    def _finish(process, succeeds):
        output = process.communicate(timeout=600)[0]
        assert (process.returncode == 0) == succeeds, output
        assert "Traceback" not in output, output
        return output

    def stamps(self, pattern="cache/**/*.parquet"):
        """When each result file was written."""
        files = filter(Path.is_file, self.results.glob(pattern))
        return {str(file.relative_to(self.results)): file.stat().st_mtime_ns for file in files}

    def finished_blocks(self):
        """When each was finished, whether or not its job has moved it into place."""
        stamps = self.stamps("cache/**/manifest.json")
        return {name.replace("/.", "/"): stamp for name, stamp in stamps.items()}

    def contents(self, study):
        files = filter(Path.is_file, (self.results / study).iterdir())
        return {file.name: file.read_bytes() for file in files}

    def table(self, name):
        return (pd.read_parquet if name.endswith(".parquet") else pd.read_csv)(self.results / name)

    def report_text(self, study=""):
        pages = PdfReader(self.results / study / "report.pdf").pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())

    def edit(self, path, old, new):
        source = (self.folder / path).read_text()
        assert old in source
        (self.folder / path).write_text(source.replace(old, new))
