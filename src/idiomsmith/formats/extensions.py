"""The blocks that MkDocs, Docusaurus, Hugo and Jekyll add to Markdown, as rules for markdown-it."""

import re
from bisect import bisect_left

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from idiomsmith.formats import templates

TITLE = "title_open"  # the token before the `inline` token of a note's title
IMPORT = r"""import[ ](?:['"{*]|\w++,[ ]?\{|\w++[ ]from[ ]['"])|export[ ](?:[{*]|(?:const|let|var)[ ]\w++[ ]?=
             |(?:default[ ])?(?:async[ ])?function\b[\w ]*+\()"""
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) ?\w[\w -]*+(?:"(?P<title>.*)")?\s*+$|===[!+]{0,2} ++".*"\s*+$')
_CONTAINER = re.compile(
    r""":{3,}+ [ ]*+ (?: (?P<code>\{(?:code|math|mermaid|raw|literalinclude|toctree)[\w-]*+\}) | [\w.-]++ )?
        (?: \[(?P<label>.*)\] )? (?: \{[^{}]*+\} )? (?: \s(?P<title>.*) )? $
      | /{3,}+ (?: [ ]*+[\w-]++ (?:[ ]*+\|(?P<caption>.*))? )? \s*+$""",
    re.VERBOSE,
)
_IMPORT = re.compile(IMPORT, re.VERBOSE)
_FORMULA = re.compile(
    r"""\$\$ (?: [ \t]*+\n (?>(?!\$\$|```)[\s\S])*+ | (?>(?!\$\$)[^`])*+ )  # amid a line, it must hide no backtick
        \$\$ [ \t]*+ (?:\([\w:.-]++\)|\{\#[^{}]*+\})? [ \t]*+ (?=\n|\Z)
      | \\\[ [ \t]*+ \n (?>(?!\\[\[\]])[^`])*+ \\\]""",
    re.VERBOSE,
)
_FOOTNOTE = re.compile(r"\[\^[^\s\]]++\]:[ \t]*+")
_STATEMENT = re.compile(rf"(?=\{{%|\{{\{{[<%]) {templates.TAG}", re.VERBOSE)
_WORDS = re.compile(r"\w \w")
_INTERRUPTED = ["paragraph", "reference", "blockquote", "list"]


def add_to(parser: MarkdownIt) -> None:
    """Add the rules."""
    for rule in (_verbatim, _admonition, _container, _footnote):
        parser.block.ruler.before("table", rule.__name__, rule, {"alt": _INTERRUPTED})
    parser.block.ruler.before("table", "import", _import)


def _match(pattern: re.Pattern[str], state: StateBlock, line: int) -> re.Match[str] | None:
    start = state.bMarks[line] + state.tShift[line]
    return None if state.is_code_block(line) else pattern.match(state.src, start, state.eMarks[line])


def _title(state: StateBlock, line: int, title: str | None) -> None:
    state.push(TITLE, "", 0).map = [line, line + 1]
    words = state.push("inline", "", 0)
    words.content, words.map = (title or "").strip(), [line, line + 1]


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`!!! note "Title"` or `=== "Tab"`, and the blocks that are indented under it."""
    found = _match(_ADMONITION, state, line)
    if found and not silent:
        state.push("admonition_open", "", 1).map = [line, line + 1]
        _title(state, line, found["title"])
        outer, state.blkIndent, state.line = state.blkIndent, state.sCount[line] + 4, line + 1
        state.md.block.tokenize(state, line + 1, end)
        state.blkIndent = outer
        state.push("admonition_close", "", -1)
    return bool(found)


def _container(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`:::note Title`, `/// note | Title`, or the line that closes one. What they enclose is ordinary Markdown."""
    found = _match(_CONTAINER, state, line)
    if found and not silent:
        if found["code"]:
            line = next((at for at in range(line + 1, end) if _match(_CONTAINER, state, at)), end - 1)
        else:
            _title(state, line, found["label"] or found["title"] or found["caption"])
        state.line = line + 1
    return bool(found)


def _footnote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`[^label]: Words`, and the blocks that are indented under it."""
    found = _match(_FOOTNOTE, state, line)
    if found and not silent:
        state.push("footnote_open", "", 1).map = [line, line + 1]
        outer = state.blkIndent, state.bMarks[line], state.tShift[line], state.sCount[line]
        state.blkIndent, state.line = state.blkIndent + 4, line + 1
        state.bMarks[line], state.tShift[line], state.sCount[line] = found.end(), 0, state.blkIndent
        state.md.block.tokenize(state, line, end)
        state.blkIndent, state.bMarks[line], state.tShift[line], state.sCount[line] = outer
        state.push("footnote_close", "", -1)
    return bool(found)


def _verbatim(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Displayed mathematics or a template's code, in which neither a blank line nor a fence means anything."""
    start = state.bMarks[line] + state.tShift[line]
    if state.is_code_block(line) or not state.src.startswith(("$$", "\\", "{"), start):
        return False
    if "code_blocks" not in state.env:
        state.env["code_blocks"] = templates.code_blocks(state.src)
    block = state.env["code_blocks"].get(start)
    if stop := block.end if block else _long_tag_end(state, line, start):
        last = bisect_left(state.eMarks, stop, line)
        if _WORDS.search(state.src, stop, state.eMarks[last]):
            return False  # a paragraph, whose reader also knows these blocks
    elif formula := _FORMULA.match(state.src, start):
        last = bisect_left(state.eMarks, formula.end(), line)
    else:
        return False
    if not silent:
        state.line = min(last + 1, end)
    return True


def _long_tag_end(state: StateBlock, line: int, start: int) -> int | None:
    """The end of a template's tag whose arguments run over several lines."""
    tag = _STATEMENT.match(state.src, start)
    return tag.end() if tag and tag.end() > state.eMarks[line] else None


def _import(state: StateBlock, line: int, end: int, _: bool) -> bool:
    """Docusaurus reads `.md` as MDX, so such a page can have JavaScript."""
    if state.level or not _match(_IMPORT, state, line):
        return False
    state.line = next((at for at in range(line, end) if state.isEmpty(at)), end)
    return True
