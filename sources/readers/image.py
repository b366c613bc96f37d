"""Photos and scans: JPEG, PNG, HEIC, TIFF, WebP and GIF."""

import datetime
import io
import re
from collections.abc import Sequence

import pi_heif
from PIL import ExifTags, Image, ImageOps

from brain.language.dates import calendar_day, dates_in
from sources.readers import contract
from sources.readers.contract import Document, File, Unreadable
from sources.readers.layout import add_page

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # checked below, with a clearer message
_MAGIC = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II[*+]\x00|MM\x00[*+]|GIF8[79]a|RIFF....WEBP"
    rb"|....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    re.DOTALL,
)
_FORMATS = ("JPEG", "PNG", "TIFF", "GIF", "WEBP", "HEIF")
_STAMP = re.compile(r"(\d{4})[:/-](\d\d)[:/-](\d\d)")
OCR_WARNING = "This text was read from a picture, so check amounts against the original."


def matches(file: File) -> bool:
    return bool(_MAGIC.match(file.data))


def is_ornament(file: File, embedded: bool) -> bool:
    """A logo, icon or tracking pixel, rather than something that was sent to be looked at."""
    try:
        width, height = Image.open(io.BytesIO(file.data), formats=_FORMATS).size
    except Exception:  # whatever it is, its own reading will say
        return False
    named = re.search("logo|banner|signature", file.name, re.IGNORECASE) and height <= 1000
    small = height <= 160 or max(width, height) <= 320
    return (
        min(width, height) <= 4 or max(width, height) <= 100 or (embedded and bool(small or named))
    )


def read(file: File) -> Document:
    return pictures_read([file.data])


def pictures_read(files: Sequence[bytes]) -> Document:
    """As the pages of one document. One without text is kept for what it shows."""
    document = Document("image", "")
    for data in files:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        if taken := _taken(picture):
            document.meta.setdefault("taken", taken.isoformat())
        _pages_add(document, picture)
    document.text = document.text.rstrip()
    if document.text:
        document.warnings.append(OCR_WARNING)
    # An old letter that is photographed today is no news of today, and must not pass for it.
    has_a_date = any(written.year for written in dates_in(document.text))
    if "taken" in document.meta and not has_a_date:
        document.date = datetime.date.fromisoformat(document.meta["taken"])
    return document


def _pages_add(document: Document, picture: Image.Image) -> None:
    from sources.readers import ocr

    frames = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    if (pages := len(document.pages) + frames) > contract.MAX_PAGES:
        raise Unreadable(f"It has {pages} pages; the limit is {contract.MAX_PAGES}.")
    for number in range(frames):
        picture.seek(number)
        if picture.width * picture.height > contract.MAX_PIXELS:
            limit = contract.MAX_PIXELS // 10**6
            raise Unreadable(f"The picture is larger than the limit of {limit} megapixels.")
        rows, upright = ocr.recognise(_on_white(ImageOps.exif_transpose(picture)))
        is_kept = len(document.pages) < contract.MAX_PICTURES
        add_page(document, rows, ocr.as_jpeg(upright) if is_kept else None)
        contract.progress()


def _taken(picture: Image.Image) -> datetime.date | None:
    """By the camera's clock. One that was never set writes zeros, or a day before 1990."""
    exif = picture.getexif()
    details = exif.get_ifd(ExifTags.IFD.Exif)
    stamps = (
        details.get(ExifTags.Base.DateTimeOriginal),
        exif.get(ExifTags.Base.DateTimeOriginal),
        details.get(ExifTags.Base.DateTimeDigitized),
        exif.get(ExifTags.Base.DateTime),
    )
    for stamp in stamps:
        if match := _STAMP.match(str(stamp)):
            day = calendar_day(*map(int, match.groups()))
            if day and day.year >= 1990:
                return day
    return None


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits, which a plain conversion would clip to white
        return picture.convert("I").point(lambda value: value / 256).convert("L")
    if not picture.has_transparency_data:
        return picture
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
