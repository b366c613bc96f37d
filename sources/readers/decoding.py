"""Bytes to text, whatever the label claims."""

import codecs

import charset_normalizer

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


# What programs really write under these labels.
_SUPERSETS = {
    **dict.fromkeys(("iso-8859-1", "iso8859-1", "latin1", "latin-1"), "cp1252"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("ks_c_5601-1987", "euc-kr"), "cp949"),
    "shift_jis": "cp932",
}


def wide_encoding(data: bytes) -> str | None:
    """By byte order mark, or by the zero bytes that Latin text has in UTF-16."""
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:2000:2], data[1:2000:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > 0.6 * len(zeros) and others.count(0) < 0.05 * len(others):
            return encoding
    return None


def decode(data: bytes, label: str | None = None) -> str:
    if marked := wide_encoding(data):
        return data.decode(marked, "replace")
    label = _SUPERSETS.get((label or "").lower(), label)
    # Bytes beyond ASCII hardly ever form UTF-8 by chance, so that outweighs a label.
    # Guessing comes last, because it goes wrong on short Western texts.
    for encoding in filter(None, (label, "utf-8") if data.isascii() else ("utf-8", label)):
        try:
            return data.decode(encoding)
        except (ValueError, LookupError):
            continue
    damaged = data.decode("utf-8", "replace")
    broken = damaged.count("\ufffd")
    if sum(not character.isascii() for character in damaged) - broken > broken:
        return damaged  # UTF-8 with a stray byte, or cut in mid-character
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        guess = charset_normalizer.from_bytes(data).best()
        return str(guess) if guess else data.decode("cp1252", "replace")
