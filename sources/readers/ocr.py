"""Text out of a picture, whichever way up it is. The models come with the rapidocr package."""

import io
import math
import os
import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from itertools import chain
from typing import Any

import numpy as np
from PIL import Image

from brain.common.text import clean
from sources.readers.columns import in_reading_order
from sources.readers.layout import Word, rows_of

MAX_SIDE = 2400  # pixels; A4 at about 200 dpi
DETECTION_SIDE = 1280  # finding lines needs less than reading them
MIN_CONFIDENCE = 0.6
TURNED_FROM = 20  # characters
_WORD = re.compile(r"\w\W?\w")
# Claude scales down a picture that is longer than this, or has more of its square patches.
PICTURE_SIDE, PICTURE_PATCHES, PATCH_SIDE = 2576, 4784, 28


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={
            "Global.log_level": "critical",
            "Det.limit_type": "max",
            "Det.limit_side_len": DETECTION_SIDE,
            "Rec.rec_batch_num": 1,  # a batch is padded to its longest line
        }
    )
    # RapidOCR takes ready-made sessions, but its configuration holds objects only on request.
    for step, model in ((engine.cfg.Det, "det"), (engine.cfg.Rec, "rec")):
        step._set_flag("allow_objects", True)
        step.session = _session(f"PP-OCRv6_{model}_small.onnx")
    return engine


def _session(model: str) -> Any:
    import onnxruntime

    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, min(cores, 4)
    # Threads that spin while they wait slow down a busy machine, and gain nothing on an idle one.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = resources.files("rapidocr") / "models" / model
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def recognise(picture: Image.Image, *, turn: bool = True) -> tuple[list[list[Word]], Image.Image]:
    """The rows of text, and the picture that their boxes are on: with `turn`, turned upright."""
    picture = picture.convert("RGB")
    picture.thumbnail(_fitting(picture.size))
    pixels = np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])
    if not (quads := _lines(picture)):
        return [], picture
    turns = _turns(pixels, quads)
    quads = [np.roll(quad, -turns, axis=0) for quad in quads]
    read = _engine().recognize_txt([_crop(pixels, quad) for quad in quads])
    # The sum of the lines' directions, in which long lines count most, gives the skew.
    along = sum(quad[1] - quad[0] for quad in quads)
    along = along / np.linalg.norm(along)
    words = [
        word
        for quad, text, score in zip(quads, read.txts, read.scores, strict=True)
        if score >= MIN_CONFIDENCE
        for word in _words(clean(text), quad, along, picture.size)
    ]
    if not any(_WORD.search(word.text) for word in words):  # a window frame reads as a C or a 1
        return [], picture
    rows = in_reading_order(rows_of(words))
    # A label that runs up a pipe is no reason to turn the photo of a room.
    if not turn or sum(len(word.text) for word in words) < TURNED_FROM:
        return rows, picture
    for _ in range(turns):
        for word in chain.from_iterable(rows):
            left, top, right, bottom = word.box
            word.box = (top, 1 - right, bottom, 1 - left)
    return rows, picture.rotate(90 * turns, expand=True)


def as_jpeg(picture: Image.Image) -> bytes:
    small, output = picture.convert("RGB").resize(_as_claude_takes(picture.size)), io.BytesIO()
    small.save(output, "JPEG", quality=80)
    return output.getvalue()


def _as_claude_takes(size: tuple[int, int]) -> tuple[int, int]:
    longest = min(max(size), PICTURE_SIDE)
    while True:
        width, height = (max(1, round(side * longest / max(size))) for side in size)
        if math.ceil(width / PATCH_SIDE) * math.ceil(height / PATCH_SIDE) <= PICTURE_PATCHES:
            return width, height
        longest -= 1


def _fitting(size: tuple[int, int], side: int = MAX_SIDE) -> tuple[int, int]:
    """By area, so that a long till receipt keeps its width."""
    scale = min(1, side / math.sqrt(1.414 * size[0] * size[1]))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _lines(picture: Image.Image) -> list[Any]:
    """Corners clockwise from the top left."""
    if min(picture.size) < 8:
        return []
    small = picture.resize(_fitting(picture.size, DETECTION_SIDE))
    found = _engine()(small, use_det=True, use_cls=False, use_rec=False)
    boxes = getattr(found, "boxes", None)
    scale = np.divide(picture.size, small.size)
    return [] if boxes is None else [np.float32(quad * scale) for quad in boxes]


def _sides(quad: Any) -> tuple[float, float]:
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def _turns(pixels: Any, quads: list[Any]) -> int:
    """Quarter turns to the left. The lines' shape gives the axis, and reading a few the sense."""
    sideways = int(sum(height - width for width, height in map(_sides, quads)) > 0)
    samples = sorted(quads, key=lambda quad: -max(_sides(quad)) / (min(_sides(quad)) + 1))[:4]

    def confidence(turns: int) -> float:
        crops = [_crop(pixels, np.roll(quad, -turns, axis=0)) for quad in samples]
        read = _engine().recognize_txt([crop[:, : 10 * crop.shape[0]] for crop in crops])
        return float(
            sum(s * math.sqrt(len(t)) for t, s in zip(read.txts, read.scores, strict=True))
        )

    return max((sideways, sideways + 2), key=confidence)


def _crop(pixels: Any, quad: Any) -> Any:
    import cv2

    width, height = (max(2, round(side)) for side in _sides(quad))
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(np.ascontiguousarray(quad), target)
    return cv2.warpPerspective(
        pixels, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def _words(text: str, quad: Any, along: Any, size: tuple[int, int]) -> Iterator[Word]:
    """A word's place is estimated from its share of the line."""
    y = float(quad.mean(axis=0) @ [-along[1], along[0]])
    for match in re.finditer(r"\S+", text):
        shares = [(match.start() + 0.2) / len(text), (match.end() - 0.2) / len(text)]
        corners = np.array([a + s * (b - a) for a, b in (quad[:2], quad[:1:-1]) for s in shares])
        (left, top), (right, bottom) = corners.min(axis=0) / size, corners.max(axis=0) / size
        start, end = float(corners[0] @ along), float(corners[1] @ along)
        box = (left, top, right, bottom)
        yield Word(match[0], start, end, y, _sides(quad)[1], box, is_whole=True)
