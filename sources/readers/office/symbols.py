"""Characters of the Wingdings fonts, which are stored as letters and shown as boxes and ticks."""

from mammoth.docx.dingbats import dingbats

from sources.readers.office.package import TICKED, UNTICKED

BULLET = "*"
_PRIVATE = 0xF000  # programs may add this to the code
_BOXES = {
    "Wingdings": {
        **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), UNTICKED),
        **dict.fromkeys((0x78, 0xFD, 0xFE), TICKED),
    },
    "Wingdings 2": {
        **dict.fromkeys((0x2A, 0xA3), UNTICKED),
        **dict.fromkeys((0x51, 0x52, 0x53, 0x54), TICKED),
    },
}


def shown(text: str, font: str) -> str:
    if font not in _BOXES:
        return text
    characters = []
    for character in text:
        code = ord(character) - _PRIVATE if ord(character) >= _PRIVATE else ord(character)
        other = chr(dingbats.get((font, code), ord(character)))
        characters.append(_BOXES[font].get(code, other))
    return "".join(characters)


def bullet(text: str, font: str) -> str:
    """Only a box says something. A checklist may be made of such bullets."""
    symbol = shown(text, font).replace("☑", TICKED)
    return symbol if symbol in (TICKED, UNTICKED) else BULLET
