"""Small Word, PowerPoint and OpenDocument files, from the XML of their bodies."""

from tests.support.making import zipped

OOXML = "http://schemas.openxmlformats.org"
RELATED = f"{OOXML}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:r="{RELATED}" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main"'
)
OASIS = "urn:oasis:names:tc:opendocument:xmlns"
ODF = 'xmlns:xlink="http://www.w3.org/1999/xlink" ' + " ".join(
    f'xmlns:{prefix}="{OASIS}:{prefix.replace("draw", "drawing")}:1.0"'
    for prefix in ("office", "text", "table", "style", "draw", "presentation", "form")
)


def part(tag, content, attributes=""):
    return f"<{tag} {NAMESPACES} {attributes}>{content}</{tag}>"


def related(*relationships):
    """Each is an id, a kind and a target."""
    lines = ""
    for name, kind, target in relationships:
        mode = 'TargetMode="External"' if kind == "hyperlink" else ""
        lines += f'<Relationship Id="{name}" Type="{RELATED}/{kind}" Target="{target}" {mode}/>'
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{lines}</Relationships>'


def docx(body, numbering="", styles="", footer="", link="https://pay.example/r/88"):
    links = ("link", "hyperlink", link)
    parts = [(name, name, f"{name}.xml") for name in ("numbering", "styles")]
    return zipped(
        {
            "word/document.xml": part("w:document", f"<w:body>{body}</w:body>"),
            "word/numbering.xml": part("w:numbering", numbering),
            "word/styles.xml": part("w:styles", styles),
            "word/footer1.xml": part("w:ftr", footer),
            "word/_rels/document.xml.rels": related(links, *parts),
            "word/_rels/footer1.xml.rels": related(links),
        }
    )


def pptx(*slides, notes="", hidden=()):
    """The slides are stored in reverse, as after moving them about. The first has the notes."""
    members, entries, parts = {}, "", []
    for number, shapes in enumerate(slides, 1):
        name = f"slide{len(slides) + 1 - number}.xml"
        tree = f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"
        members[f"ppt/slides/{name}"] = part("p:sld", tree, f'show="{int(number not in hidden)}"')
        own = [("link", "hyperlink", "https://pay.example/r/88")]
        if number == 1:
            own.append(("notes", "notesSlide", "../notesSlides/notesSlide1.xml"))
        members[f"ppt/slides/_rels/{name}.rels"] = related(*own)
        entries += f'<p:sldId id="{255 + number}" r:id="s{number}"/>'
        parts.append((f"s{number}", "slide", f"slides/{name}"))
    members["ppt/notesSlides/notesSlide1.xml"] = part("p:notes", notes)
    members["ppt/presentation.xml"] = part("p:presentation", f"<p:sldIdLst>{entries}</p:sldIdLst>")
    members["ppt/_rels/presentation.xml.rels"] = related(*parts)
    return zipped(members)


def opendocument(kind, body, styles="", common="", manifest=""):
    content = (
        f"<office:document-content {ODF}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return zipped(
        {
            "content.xml": content,
            "styles.xml": f"<office:document-styles {ODF}>{common}</office:document-styles>",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        }
    )
