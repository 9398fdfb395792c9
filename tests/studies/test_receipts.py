import errno
from pathlib import Path

import pytest

from eigensweep.io.receipts import Delivery


@pytest.mark.parametrize("writes", [0, 1])
def test_a_disk_that_fills_during_a_commit_leaves_nothing_behind(tmp_path, monkeypatch, writes):
    delivery, write, room = Delivery(tmp_path / "0-0.json", "key"), Path.write_text, [writes]
    delivery.write("0.parquet", b"numbers")

    def write_while_there_is_room(path, text):
        if not room[0]:
            raise OSError(errno.ENOSPC, "No space left on device")
        room[0] -= 1
        write(path, text)

    monkeypatch.setattr(Path, "write_text", write_while_there_is_room)
    with pytest.raises(OSError, match="No space"):
        delivery.commit()
    delivery.discard()
    assert not list(tmp_path.iterdir())
