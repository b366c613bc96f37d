"""Reading speed, on generated files.

Pages are timed in this process, after one warm-up. Emails go through the real `brain add` and
`brain up`, from the start of the command until all can be found by keyword. Memory is the peak of
all Python processes but the web server, added up.
"""

import io
import os
import random
import subprocess
import tempfile
import time
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path

import httpx
import psutil
import pypdfium2
from harness import BRAIN, environment, running, sign_in
from reportlab.pdfgen.canvas import Canvas

from sources import readers
from sources.readers.contract import File

WORDS = "tegels offerte monteur dinsdag leiding factuur vloer levering afspraak planning wand kraan"
rng = random.Random(1)


def sentence() -> str:
    return " ".join(rng.choices(WORDS.split(), k=9)).capitalize()


def text_pdf(pages: int) -> bytes:
    """45 rows of about 70 characters a page."""
    output = io.BytesIO()
    canvas = Canvas(output)
    for _ in range(pages):
        for row in range(45):
            canvas.drawString(40, 800 - 17 * row, sentence())
            canvas.drawString(510, 800 - 17 * row, f"{rng.randrange(9999)},00")
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def scanned_pdf(pages: int) -> bytes:
    output = io.BytesIO()
    first, *rest = (
        p.render(scale=300 / 72).to_pil() for p in pypdfium2.PdfDocument(text_pdf(pages))
    )
    first.save(output, "PDF", resolution=300, save_all=True, append_images=rest)
    return output.getvalue()


def seconds_to_read(data: bytes) -> float:
    began = time.monotonic()
    readers.read(File("", data))
    return time.monotonic() - began


def write_mailbox(path: Path, count: int) -> None:
    """About 1,000 characters each, as text and HTML, in threads of three."""
    with path.open("wb") as box:
        for number in range(count):
            message, body = EmailMessage(), "\n".join(f"{sentence()}." for _ in range(14))
            message["From"], message["Date"] = "piet@voeg.example", "3 Mar 2026 10:00 +0100"
            message["Subject"], message["Message-ID"] = sentence(), f"<{number}@voeg.example>"
            if number % 3:
                message["In-Reply-To"] = f"<{number - 1}@voeg.example>"
            message.set_content(f"Kenmerk k{number}x\n{body}\n\nGroet,\nPiet")
            message.add_alternative(f"<p>{body}</p>", "html")
            box.write(b"From piet Tue Mar  3 10:00:00 2026\n" + message.as_bytes() + b"\n")


def memory() -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.name().startswith("python") and "brain.runtime.web" not in process.cmdline():
                total += process.memory_info().rss
    return total


def read_all(api: httpx.Client, count: int) -> bool:
    unread = api.get("/api/sources/", params={"state": "reading", "limit": 1}).json()["results"]
    return not unread and bool(
        api.get("/api/sources/", params={"offset": count - 1}).json()["results"]
    )


def import_mail(count: int) -> None:
    with tempfile.TemporaryDirectory() as home, running(home) as api:
        sign_in(api, home)
        write_mailbox(box := Path(home, "mail.mbox"), count)
        began, peak = time.monotonic(), 0
        command = [str(BRAIN), "add", str(box), "--area", "house"]
        with subprocess.Popen(command, env=environment(home), stdout=subprocess.DEVNULL):
            while not read_all(api, count):
                peak = max(peak, memory())
                time.sleep(1)
        took = time.monotonic() - began
        hits = api.get("/api/search/", params={"q": f"k{count - 1}x"}).json()["results"]
        if f"k{count - 1}x" not in hits[0]["snippet"]:
            raise SystemExit("The last email was not found.")
    print(f"{count} emails: {took:.1f} s, peak {peak / 1e6:.0f} MB", flush=True)


if __name__ == "__main__":
    print(__doc__)
    seconds_to_read(scanned_pdf(1))
    for size in (50, 500):
        seconds = seconds_to_read(text_pdf(size))
        print(f"text PDF of {size} pages: {1000 * seconds / size:.0f} ms a page")
    print(f"scan at 300 dpi: {seconds_to_read(scanned_pdf(3)) / 3:.1f} s a page", flush=True)
    print("With the default settings:")
    os.environ["BENCHMARK_EXTRACTOR"] = "rules"
    import_mail(1000)
    print("With embedding and extraction off:")
    os.environ |= {"BRAIN_EMBEDDING_MODEL": "none", "BENCHMARK_EXTRACTOR": "none"}
    for size in (200, 2000):
        import_mail(size)
