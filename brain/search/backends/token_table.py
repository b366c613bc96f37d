"""A model's vector for each token. It stays on disk: a text needs 100 rows of 250,000.

Mapping the file would do too, but the system then keeps sixteen pages around each row that is read.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np

FILE = "tokens.f16"  # half precision halves it, at no measurable cost


def write(folder: Path, table: Any) -> None:
    table.astype(np.float16).tofile(folder / FILE)


class TokenTable:
    def __init__(self, folder: Path, width: int) -> None:
        self.file, self.width = (folder / FILE).open("rb"), width

    def rows(self, ids: list[list[int]]) -> Any:
        """For texts of one length."""
        size, descriptor = 2 * self.width, self.file.fileno()
        data = b"".join(os.pread(descriptor, size, id * size) for own in ids for id in own)
        return np.frombuffer(data, np.float16).reshape(len(ids), -1, self.width)
