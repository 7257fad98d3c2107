"""What stands around a phrase."""

import pytest

from idiomsmith.text.context import Context
from idiomsmith.text.frames import repeats


@pytest.mark.parametrize(
    ("context", "new", "expected"),
    [
        (Context("It was a fair and ", "even-handed", " ruling."), "fair", True),
        (Context("They helped us by ", "pitching in", "."), "helping", True),
        (Context("They helped us by ", "pitching in", "."), "contributing", False),
        (Context("Give it time, and ", "give it a shot", "."), "give it a try", False),
        (Context("The boss ", "spilled the beans", "."), "told the secret", False),
    ],
)
def test_a_repeated_word_counts_only_if_it_is_telling_and_new(context, new, expected):
    assert repeats(context, new) is expected
