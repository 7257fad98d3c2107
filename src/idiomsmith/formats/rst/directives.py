"""Which directives hold prose. Any other may hold code, so its content is not read."""

import re
from enum import Enum, auto


class Content(Enum):
    """What follows a directive's name. Its options are never prose."""

    BODY = auto()  # prose from the first word
    TITLE = auto()  # a title, and then a body
    VERSION = auto()  # a word, and then a body
    ARGUMENT = auto()  # a signature or a path, and a body after the first blank line
    QUOTATION = auto()
    CSV = auto()
    GLOSSARY = auto()  # its terms are the targets of references


_NAMES = {
    Content.BODY: r"""attention|caution|danger|error|hint|important|note|tip|warning|seealso|todo|compound|header|footer
        |hlist|centered|replace|impl-detail|example|question|info|success""",
    Content.TITLE: r"""admonition|topic|sidebar|rubric|table|list-table|flat-table|card|grid-item-card|dropdown
        |collapse|details|margin|exercise|solution|[\w-]*-(?:note|tip|warning|admonition)""",
    Content.VERSION: r"version-?(?:added|changed|removed|deprecated)|deprecated",
    Content.ARGUMENT: r"""figure|container|only|ifconfig|rst-class|cssclass|div|toggle|deprecated-removed|availability
        |tabs|tab|group-tab|tab-set|tab-item|grid|grid-item|card-carousel
        |(?:auto)?(?:module|class|exception|function|method|attribute|property|data|decorator)
        |(?:class|static|abstract|decorator|coroutine|awaitable)(?:function|method)|type|opcode
        |option|cmdoption|envvar|describe|object|confval|setting|event
        |(?:py|c|cpp|js|rst|std|http|rb|php|go):[\w:-]+""",
    Content.QUOTATION: r"epigraph|pull-quote|highlights",
    Content.CSV: r"csv-table",
    Content.GLOSSARY: r"glossary",
}
_PATTERNS = {content: re.compile(names, re.VERBOSE) for content, names in _NAMES.items()}


def content_of(name: str) -> Content | None:
    """None for a directive whose content is not known to be prose."""
    return next((content for content, names in _PATTERNS.items() if names.fullmatch(name.lower()[:100])), None)
