"""Photos and scans: JPEG, PNG, HEIC, TIFF, WebP and GIF."""

import io
import re

import pi_heif
from PIL import Image, ImageOps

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
    from sources.readers import ocr

    document = Document("image", "", warnings=[OCR_WARNING])
    picture = Image.open(io.BytesIO(file.data), formats=_FORMATS)
    pages = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    if pages > contract.MAX_PAGES:
        raise Unreadable(f"It has {pages} pages; the limit is {contract.MAX_PAGES}.")
    for number in range(pages):
        picture.seek(number)
        if picture.width * picture.height > contract.MAX_PIXELS:
            limit = contract.MAX_PIXELS // 10**6
            raise Unreadable(f"The picture is larger than the limit of {limit} megapixels.")
        rows, upright = ocr.recognise(_on_white(ImageOps.exif_transpose(picture)))
        add_page(document, rows, ocr.as_jpeg(upright) if number < contract.MAX_PICTURES else None)
        contract.progress()
    document.text = document.text.rstrip()
    if not document.text:
        raise Unreadable("No text was found in this picture.")
    return document


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits, which a plain conversion would clip to white
        return picture.convert("I").point(lambda value: value / 256).convert("L")
    if not picture.has_transparency_data:
        return picture
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
