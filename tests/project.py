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

    def command(self, *words, succeeds=True):
        """The `eigensweep` command of this copy."""
        environment = clean_environment() | {"PYTHONPATH": str(self.library or self.folder / "src")}
        process = self._start([sys.executable, "-m", "eigensweep", *words], env=environment)
        return self._finish(process, succeeds)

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

    def contents(self, study):
        files = filter(Path.is_file, (self.results / study).iterdir())
        return {file.name: file.read_bytes() for file in files}

    def table(self, name):
        return (pd.read_parquet if name.endswith(".parquet") else pd.read_csv)(self.results / name)

    def report_text(self):
        pages = PdfReader(self.results / "report.pdf").pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())

    def edit(self, path, old, new):
        source = (self.folder / path).read_text()
        assert old in source
        (self.folder / path).write_text(source.replace(old, new))
