"""docs/api.md lists what is public, so every name on it must exist."""

import pkgutil
import re
from dataclasses import fields
from pathlib import Path

import idiomsmith
from idiomsmith.verbs.options import VERBS

PAGE = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")


def test_the_names_of_each_module_exist():
    rows = re.findall(r"^\| `(idiomsmith\.[\w.]+)` \| (.+?) \|", PAGE, re.MULTILINE)
    names = [
        f"{module}:{name}" for module, cell in rows for name in re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", cell))
    ]
    assert len(names) > 20
    assert all(pkgutil.resolve_name(name) is not None for name in names)


def test_the_page_has_every_top_level_name_and_keyword():
    keywords = {option.name for kind in VERBS.values() for option in fields(kind)}
    assert [name for name in (*idiomsmith.__all__, *keywords) if f"`{name}" not in PAGE] == []


def test_the_lexicons_attributes_exist(lexicon):
    entry = lexicon.get("spill the beans")
    for label, thing in (("an entry", entry), ("a sense", entry.senses[0])):
        names = re.findall(r"`(\w+)`", re.search(rf"^\| {label} \|.*", PAGE, re.MULTILINE)[0])
        assert names
        assert [name for name in names if not hasattr(thing, name)] == []
