import pytest

from idiomsmith.editor import Editor
from idiomsmith.study.lesson import Lesson

STORY = """# The move

We were over the moon about the new flat. Then the agent spilled the *beans*: the roof would cost an arm and a leg.
That pissed me off, and I nearly threw in the towel.

Sam bit the bullet and rang the bank. The loan was a piece of cake, so we were over the moon again.
"""


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "move.md"
    path.write_text(STORY, "utf-8")
    return path


@pytest.fixture(scope="session")
def lesson_of(smith):
    def make(text=STORY, syntax="markdown"):
        lesson = Lesson(Editor(smith=smith), "Test")
        lesson.add("test", text, syntax)
        return lesson

    return make
