import errno
from pathlib import Path

import pytest

from eigensweep.cache.manifest import write_files


@pytest.mark.parametrize("method", ["write_bytes", "write_text"])
def test_a_disk_that_fills_during_a_write_leaves_nothing_behind(tmp_path, monkeypatch, method):
    def fill_the_disk(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, method, fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_files(tmp_path, [("0.parquet", b"numbers")], tmp_path / "manifest.json", "key")
    assert not list(tmp_path.iterdir())
