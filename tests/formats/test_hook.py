"""Which files the pre-commit hook hands to `check`."""

import re
from pathlib import Path

import pytest

HOOK = dict(re.findall(r"(\w+): (.+)", (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()))


def is_checked(name):
    return bool(re.search(HOOK["files"], name)) and not re.search(HOOK["exclude"], name)


@pytest.mark.parametrize("name", ["a.mdx", "docs/a.rst", "a.adoc", "A.DOCX", "notes.txt", "docs/requirements.md"])
def test_documents_are_checked(name):
    assert is_checked(name)


@pytest.mark.parametrize(
    "name", ["requirements.txt", "a/dev-requirements.txt", "requirements/ci.txt", "CMakeLists.txt"]
)
def test_lists_for_programs_are_not(name):
    assert not is_checked(name)
