"""Which directives hold prose, and which hold code or data."""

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
    CODE = auto()  # or names, paths and data
    UNKNOWN = auto()  # a project's own: it is read, but it may be code, so it is never rewritten


_NAMES = {
    Content.BODY: r"""attention|caution|danger|error|hint|important|note|tip|warning|seealso|todo|compound|header|footer
        |hlist|centered|replace|impl-detail|example|question|info|success""",
    Content.TITLE: r"""admonition|topic|sidebar|rubric|table|list-table|flat-table|card|grid-item-card|dropdown
        |contents|collapse|details|margin|exercise|solution|[\w-]*-(?:note|tip|warning|admonition)""",
    Content.VERSION: r"version-?(?:added|changed|removed|deprecated)|deprecated(?:-removed)?",
    Content.ARGUMENT: r"""figure|container|only|ifconfig|rst-class|cssclass|div|toggle|availability
        |tabs|tab|group-tab|tab-set|tab-item|grid|grid-item|card-carousel
        |(?:auto)?(?:module|class|exception|function|method|attribute|property|data|decorator)
        |(?:class|static|abstract|decorator|coroutine|awaitable)(?:function|method)|type|opcode
        |option|cmdoption|envvar|describe|object|confval|setting|event
        |(?:py|c|cpp|js|rst|std|http|rb|php|go):[\w:-]+""",
    Content.QUOTATION: r"epigraph|pull-quote|highlights",
    Content.CSV: r"csv-table",
    Content.GLOSSARY: r"glossary",
    Content.CODE: r"""[\w:-]*(?:code|literal|include|snippet|console|shell|output|plot|diag(?:ram)?|uml)
        (?:-?block|-[\w-]*)?|raw|math|image|meta|title|unicode|date|role|default-(?:role|domain)|sectnum|target-notes
        |toctree|index|highlight|productionlist|tabularcolumns|autosummary|currentmodule|program|\w+author
        |doctest|test(?:setup|cleanup)|i?python|jupyter-[\w-]+|prompt|terminal|graphviz|(?:di)?graph
        |mermaid|tikz|jinja|csv|json|yaml""",
}
_PATTERNS = {content: re.compile(names, re.VERBOSE) for content, names in _NAMES.items()}


def content_of(name: str) -> Content:
    """By the directive's name."""
    known = (content for content, names in _PATTERNS.items() if names.fullmatch(name.lower()[:100]))
    return next(known, Content.UNKNOWN)
