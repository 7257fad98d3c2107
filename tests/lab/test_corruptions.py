import random

import pytest

from idiomsmith.lab.corpora.changes import with_corruptions
from idiomsmith.lab.corpora.corruptions import corrupted
from idiomsmith.models.verifying import BROKEN, CLEAN, Change
from idiomsmith.text.context import Context


@pytest.mark.parametrize(
    ("left", "new", "right", "expected"),
    [
        ("It was ", "a surprise", ".", {"surprise", "a surprises", "be a surprise"}),
        ("", "Quietly", ", it runs.", {"Quiet"}),
        ("It is ", "theirs", ".", {"be theirs", None}),
    ],
)
def test_the_faults_that_a_phrase_can_get(left, new, right, expected):
    assert {corrupted(new, Context(left, "x", right), random.Random(seed)) for seed in range(60)} == expected


def test_each_change_stands_beside_a_corruption_of_itself():
    change = Change(Context("She ", "threw in the towel", "."), "gave up")
    good, bad = with_corruptions([change], borrowing=False)
    assert (good.change, good.grade, bad.grade, bad.change.context) == (change, CLEAN, BROKEN, change.context)
    assert bad.change.new != change.new
