"""Files that stand in a text as Base64. A short marker takes the place of each."""

import base64
import mimetypes
import re

from sources.readers.contract import File

MIN_RUN = 200  # characters. A key or a checksum is shorter, and stays.
MIN_WIDTH = 40  # of its lines
MAX_FILES = 100

_LETTERS = "[A-Za-z0-9+/]"
_URL_SAFE = "[A-Za-z0-9+/_-]"
# Where a long run starts. JSON may escape its slashes.
_START = re.compile(
    r"data:(?P<type>[\w.+-]{1,40}/[\w.+-]{1,80})?(?:;[\w-]{1,20}=[^;,\s]{1,80}){0,3};base64,"
    rf"|(?<![A-Za-z0-9+/_-])(?=[A-Za-z0-9+/\\_-]{{60}}){_LETTERS}{{4}}"
)
_LINE = re.compile(rf"(?>(?:{_URL_SAFE}+|\\/)*)={{0,2}}")
# A line end as it stands in mail, JSON or XML, with the next line's indent or quote marks.
_BREAK = re.compile(r"(?:(?:&#(?:13|10|x[dDaA]);|\\r|\\n)+\n?| ?\n)[> \t]*")
_LINE_END = re.compile(r"[^\S\n]*(?:\n|$)|[\"'<)\\&]")
_SIGNATURES = (
    (b"%PDF-", ".pdf"),
    (b"\x89PNG", ".png"),
    (b"\xff\xd8\xff", ".jpg"),
    (b"GIF8", ".gif"),
    (b"PK\x03\x04", ".zip"),
    (b"{\\rtf", ".rtf"),
)
_PICTURES = (".png", ".jpg", ".gif")


def without_base64(text: str) -> tuple[str, list[File]]:
    """With those of the files that can be read."""
    pieces: list[str] = []
    files: list[File] = []
    copied = position = 0
    while start := _START.search(text, position):
        is_uri = start[0].startswith("data:")
        begin = start.end() if is_uri else start.start()
        run, end = _run(text, begin)
        position = max(end, start.end())
        if not run or not (is_uri or _is_base64(run, text[max(begin - 300, 0) : begin])):
            continue
        pieces += [text[copied : start.start()], _marker(_decoded(run), start["type"], files)]
        copied = end
    return "".join([*pieces, text[copied:]]), files


def _run(text: str, begin: int) -> tuple[str, int]:
    """The letters from here, over lines of one width, and where they end."""
    lines: list[str] = []
    end = position = begin
    while (found := _LINE.match(text, position)) and found[0]:
        line = found[0].replace("\\/", "/")
        # The first line may be short for what stands in front of it.
        is_last = len(line) != len(lines[1]) if len(lines) > 1 else len(line) < MIN_WIDTH
        # The word that follows a run is no part of it.
        if lines and is_last and not _completes(lines, line, text, found.end()):
            break
        lines.append(line)
        end = found.end()
        if is_last or line.endswith("=") or not (line_end := _BREAK.match(text, end)):
            break
        position = line_end.end()
    return "".join(lines), end


def _completes(lines: list[str], line: str, text: str, end: int) -> bool:
    is_whole = (sum(map(len, lines)) + len(line)) % 4 == 0
    is_word = line.istitle() or line.islower() or line.isdecimal()
    return is_whole and (line.endswith("=") or not is_word) and bool(_LINE_END.match(text, end))


def _is_base64(run: str, before: str) -> bool:
    """And no hexadecimal, path, rule of dashes or part of an address."""
    if len(run) < MIN_RUN or re.search(r"https?:[^\s\"'<>]*\Z", before):
        return False
    capitals, small = len(re.findall("[A-Z]", run[:4000])), len(re.findall("[a-z]", run[:4000]))
    is_hexadecimal = not re.search("[G-Zg-z]", run)
    return capitals > small / 4 and small > 0 and not is_hexadecimal


def _decoded(run: str) -> bytes:
    letters = run.rstrip("=")
    if len(letters) % 4 == 1:  # cut short
        letters = letters[:-1]
    return base64.urlsafe_b64decode(letters + "==")


def _marker(data: bytes, media_type: str | None, files: list[File]) -> str:
    """Adds it to the files if there is something to read in it."""
    for file in files:
        if file.data == data:
            return f"[Attachment: {file.name}]"
    if len(files) < MAX_FILES and (extension := _extension(data, media_type)):
        file = File(f"embedded-{len(files) + 1}{extension}", data)
        if not _is_ornament(file):
            files.append(file)
            return f"[Attachment: {file.name}]"
    return f"[{media_type or 'Encoded data'}, {len(data):,} bytes]"


def _extension(data: bytes, media_type: str | None) -> str:
    for signature, extension in _SIGNATURES:
        if data.startswith(signature):
            return extension
    if media_type and not media_type.startswith(("text/plain", "text/csv", "text/calendar")):
        return ""
    text = data.decode(errors="replace")
    if " " in text and not re.search(r"[\x00-\x08\x0e-\x1f\ufffd]", text):
        return mimetypes.guess_extension(media_type or "") or ".txt"
    return ""


def _is_ornament(file: File) -> bool:
    if not file.name.endswith(_PICTURES):
        return False
    from sources.readers import image  # Pillow is slow to load, and few texts hold a picture

    return image.is_ornament(file, True)
