"""Fill the disk under a running brain, then free it and look for damage.

Usage: full_disk.py FOLDER, which must be on a small file system of its own, such as a tmpfs of
400 MB. It is filled to the last byte.
"""

import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import httpx
from faults import settled
from harness import doctor, running, sign_in


def main(home: str) -> list[str]:
    stored, replies, filler = {}, Counter[tuple[int, str]](), Path(home, "filler")
    with running(home) as api:
        sign_in(api, home)

        def write(number: int) -> None:
            """A source is refused while there is still room. A note goes on to the very end."""
            text = f"Text {number}. " + "".join(f"{number * n:x} " for n in range(200))
            note = {"type": "project", "title": f"Note {number}", "sections": {"Decisions": text}}
            for path, body in (("sources", {"text": text}), ("notes", note)):
                with suppress(httpx.TransportError):
                    reply = api.post(f"/api/{path}/", json={"area": "dev", **body})
                    said = reply.json()
                    replies[reply.status_code, "" if reply.is_success else str(said)] += 1
                    if reply.is_success:
                        key = said["id"] if path == "sources" else f"dev/{said['name']}"
                        stored[f"/api/{path}/{key}/"] = text.strip()

        for number in range(10):
            write(number)
        with suppress(OSError), filler.open("wb", buffering=0) as file:
            while file.write(bytes(4096)):
                pass
        for number in range(10, 40):
            write(number)
            time.sleep(0.3)
        filler.unlink()
        faults = ["it did not come back"] if not settled(api, 120) else []
        write(40)
        faults += [
            f"{path} is lost or unread"
            for path, text in stored.items()
            if text not in api.get(path).text
        ]
        settled(api, 120)
        faults += doctor(home)
    for (status, said), count in replies.items():
        print(count, status, said)
    return faults + (
        ["some requests got a 500"] if any(status == 500 for status, _ in replies) else []
    )


if __name__ == "__main__":
    if len(sys.argv) != 2 or shutil.disk_usage(sys.argv[1]).total > 2e9:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
        found = main(scratch)
    print("\n".join(found) or "Nothing was lost, and the doctor finds nothing.")
    sys.exit(bool(found))
