"""Small Word documents for tests, and an independent reading of their tracked changes."""

import io
import zipfile
from xml.etree import ElementTree

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
ROOTS = {"styles": "styles", "footnotes": "footnotes", "header": "hdr", "comments": "comments"}
RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="r1" Target="word/document.xml"'
    ' Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>'
)


def run(text, properties=""):
    return f'<w:r>{properties and f"<w:rPr>{properties}</w:rPr>"}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, style=""):
    properties = style and f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>'
    return f"<w:p>{properties}{''.join(it if it.startswith('<') else run(it) for it in content)}</w:p>"


def parts(body, **others):
    kinds = {"document": "document.main"} | {name: name for name in others}
    types = "".join(f'<Override PartName="/word/{it}.xml" ContentType="{TYPE}.{kinds[it]}+xml"/>' for it in kinds)
    types += '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    return {
        "[Content_Types].xml": f'<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">{types}</Types>',
        "_rels/.rels": RELATIONSHIPS,
        "word/document.xml": f'<w:document xmlns:w="{W}"><w:body>{body}</w:body></w:document>',
        **{f"word/{it}.xml": f'<w:{ROOTS[it]} xmlns:w="{W}">{xml}</w:{ROOTS[it]}>' for it, xml in others.items()},
    }


def packed(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def document(*paragraphs, **others):
    return packed(parts("".join(paragraphs), **others))


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def letters(data, without, part="word/document.xml"):
    """Each character with its run's formatting, and each other element of a run, less our `ins` or our `del`."""

    def walk(element):
        name = element.tag.partition("}")[2]
        if name == without and element.get(f"{{{W}}}author") == "idiomsmith":
            return
        if name == "r":
            formatting = tuple(it.tag.partition("}")[2] for it in element.findall(f"{{{W}}}rPr/*"))
            for child in element:
                if (inner := child.tag.partition("}")[2]) in ("t", "delText"):
                    yield from ((letter, formatting) for letter in child.text or "")
                elif inner != "rPr":
                    yield f"<{inner}>", formatting
                    yield from walk(child)
        else:
            for child in element:
                yield from walk(child)
            if name in ("p", "hyperlink"):
                yield "\n" if name == "p" else "</a>", ()

    return list(walk(ElementTree.fromstring(unpacked(data)[part])))


def accepted(data, part="word/document.xml"):
    """The text with our changes accepted, and what is bold in capitals."""
    return "".join(it.upper() if "b" in formatting else it for it, formatting in letters(data, "del", part))
