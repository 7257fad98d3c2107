"""How other people's parsers read a document: its structure, its code and its prose."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from html.parser import HTMLParser

from markdown_it import MarkdownIt

HAS_ASCIIDOCTOR = shutil.which("asciidoctor") is not None
_TITLED_ROLE = re.compile(r":(?P<name>[\w:+]+):`(?P<title>[^<]+)\s<(?P<target>.*)>`", re.DOTALL)  # Sphinx's
_ASCIIDOCTOR = """
require 'asciidoctor'; require 'json'
Asciidoctor::LoggerManager.logger = Asciidoctor::NullLogger.new
options = {safe: :secure, attributes: {'showtitle' => '', 'experimental' => '', 'sectids!' => ''}}
puts JSON.generate(JSON.parse(STDIN.read.force_encoding('UTF-8')).map { |text| Asciidoctor.convert(text, options) })
"""
_MDX = """
import {createProcessor} from '@mdx-js/mdx'; import gfm from 'remark-gfm'; import math from 'remark-math';
import matter from 'remark-frontmatter'; import {json} from 'node:stream/consumers';
const processor = createProcessor({remarkPlugins: [gfm, math, matter]});
const tree = text => { try { return processor.parse(text) } catch { return null } };
const plain = (key, value) => ['position', 'data'].includes(key) ? undefined : value;
console.log(JSON.stringify((await json(process.stdin)).map(tree), plain));
"""


@dataclass
class Reading:
    structure: list = field(default_factory=list)  # elements, their attributes, and all code
    prose: str = ""


class _Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.reading, self.code = Reading(), 0
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.reading.structure.append((tag, [it for it in attrs if it[0] != "title"]))
        self.code += tag in ("pre", "code", "script", "style")
        self.reading.prose += "" if tag in ("a", "em", "strong") else " "

    def handle_endtag(self, tag):
        self.reading.structure.append(f"/{tag}")
        self.code -= tag in ("pre", "code", "script", "style")

    def handle_comment(self, data):
        self.reading.structure.append(data)

    def handle_data(self, data):
        if self.code:
            self.reading.structure.append(data)
        else:
            self.reading.prose += data


def _ask(command, sources, folder=None):
    ran = subprocess.run(command, input=json.dumps(sources), capture_output=True, encoding="utf-8", cwd=folder)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def html(sources):
    return [_Page(source).reading for source in sources]


def markdown(sources):
    return html(map(MarkdownIt().enable("table").render, sources))


def asciidoc(sources):
    return html(_ask(["ruby", "-e", _ASCIIDOCTOR], sources))


def mdx(sources, folder):
    """`folder` holds the compiler's `node_modules`. None stands for a document that does not compile."""

    def walk(node, reading):
        children = node.pop("children", ())
        if node["type"] == "text":
            reading.prose += node["value"]
        else:
            reading.structure.append(node)
            for child in children:
                walk(child, reading)
            reading.structure.append("/")
            reading.prose += "" if node["type"] in ("emphasis", "strong", "link") else " "
        return reading

    return [
        tree and walk(tree, Reading()) for tree in _ask(["node", "--input-type=module", "-e", _MDX], sources, folder)
    ]


def rst(sources):
    from docutils import core, nodes

    code = nodes.FixedTextElement | nodes.literal | nodes.title_reference | nodes.problematic | nodes.math

    def walk(node, reading):
        if isinstance(node, nodes.Text):
            reading.prose += node.astext()
        elif isinstance(node, nodes.system_message):
            if node["level"] > 1:
                reading.structure.append((node["type"], node[0].astext().split()[:3]))
        elif isinstance(node, nodes.problematic) and (role := _TITLED_ROLE.fullmatch(node.astext())):
            reading.structure.append((role["name"], role["target"]))
            reading.prose += role["title"]
        elif isinstance(node, code):
            reading.structure.append((node.tagname, node.astext()))
            reading.prose += " "
        else:
            reading.structure.append((node.tagname, [node.get(it) for it in ("refuri", "morecols", "morerows")]))
            for child in node.children:
                walk(child, reading)
            reading.structure.append("/")
            reading.prose += "" if isinstance(node, nodes.Inline) else " "
        return reading

    settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "syntax_highlight": "none"}
    return [walk(core.publish_doctree(source, settings_overrides=settings), Reading()) for source in sources]
