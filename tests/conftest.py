import os

# Tests run side by side, one to a core.
os.environ["OMP_NUM_THREADS"] = "1"

import pytest
from hypothesis import HealthCheck, settings
from project import Project

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project.checkout(tmp_path / "a checkout")


@pytest.fixture
def folder(tmp_path):
    return Project.empty(tmp_path / "my folder")
