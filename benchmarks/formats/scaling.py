"""The processor time to read a document of each format, and one of ten times its size.

PYTHONPATH=tests python benchmarks/formats/scaling.py
"""

import io
import time
from random import Random

import planted
import word

from idiomsmith.formats.document import Document
from idiomsmith.formats.opening import open_stream


def sample(syntax: str, size: int) -> tuple[bytes, int]:
    """A file of about that many characters, or bytes of XML, and the exact number."""
    if syntax == "docx":
        paragraph = word.paragraph(planted.P, word.run(planted.C, "<w:b/>"))
        body = paragraph * (size // len(paragraph))
        return word.document(body), len(body)
    blocks = size * 200 // len(planted.document(syntax, Random(0), 200))
    data = planted.document(syntax, Random(0), blocks).encode()
    return data, len(data)


def seconds(data: bytes, syntax: str) -> float:
    """From the bytes to the passages."""
    start = time.process_time()
    sum(1 for _ in Document(open_stream(io.BytesIO(data), "sample", syntax).text, syntax).passages())
    return time.process_time() - start


if __name__ == "__main__":
    for syntax in (*planted.BLOCKS, "docx"):
        samples = [sample(syntax, size) for size in (200_000, 2_000_000)]
        seconds(sample(syntax, 1000)[0], syntax)  # loads the reader
        print(syntax, *(f"{size / 1e6:.1f} MB: {seconds(data, syntax):.2f} s" for data, size in samples), sep="\t")
