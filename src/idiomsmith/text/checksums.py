"""Short names for pieces of text."""

import zlib


def checksum(text: str) -> str:
    """CRC-32 of the text in UTF-8, as eight hexadecimal digits."""
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"


def first_sense_id(headword: str, definition: str) -> str:
    """The id that a sense gets when it is first written. Its lexicon then records the id, so rewording keeps it."""
    return checksum(f"{headword}|{definition}")
