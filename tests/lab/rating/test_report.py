import numpy as np
import pytest
from pytest import approx
from sacrebleu import corpus_bleu

from idiomsmith.lab.rating.agreement import Agreement, agreement

_ = np.nan


def test_alpha_on_krippendorffs_example_with_gaps():
    raters = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
    found = agreement(np.array(raters).T)
    assert (found.outputs, found.alpha) == (11, approx(0.815, abs=5e-4))


def test_kappa():
    found = agreement(np.array([[1, 1]] * 20 + [[1, 2]] * 5 + [[2, 1]] * 10 + [[2, 2]] * 15 + [[1, _]]))
    assert (found.exact, found.kappa) == approx((0.7, (0.7 - 0.5) / (1 - 0.5)))


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [([[1], [2]], (0, None)), ([[1, _], [_, 2]], (0, None)), ([[3, 3], [3, 3]], (2, 1))],
)
def test_undefined_agreement_is_no_number(ratings, expected):
    assert agreement(np.array(ratings, float)) == Agreement(*expected, None, None)


def test_each_line_weighs_the_same_and_goes_to_its_system(sample, fill, report):
    def scores(unit, rater):
        if rater == "rater2" and unit["line"] > 1:
            return [""] * 4
        return [unit["line"] + 2 * (rater == "rater2"), 3 if "sharp" in unit["systems"] else 1, 4, ""]

    sample()
    fill(scores)
    means = report()["means"]
    assert (means["sharp"]["target"]["mean"], means["blunt"]["target"]["mean"]) == approx((3, 8 / 6))
    margin = 2.570582 * np.std([2, 2, 3, 4, 5, 6], ddof=1) / 6**0.5
    assert means["sharp"]["context"]["interval"] == approx([22 / 6 - margin, 22 / 6 + margin])
    assert means["sharp"]["overall"] == {"mean": None, "interval": None, "n": 0}


def test_overall_for_idioms_is_the_mean_of_a_whole_row(sample, fill, report):
    sample(protocol="idiom")
    fill(lambda unit, rater: [1, 2, 5 if unit["line"] > 1 else ""])
    found = report()["means"]["sharp"]["overall"]
    assert (found["mean"], found["n"]) == (approx(8 / 3), 5)


def test_spearman_is_by_line_and_by_system(sample, fill, report, lines, cli):
    sample()
    fill(lambda unit, rater: [unit["line"], 1 if unit["line"] % 2 else 3, 4, 7 - unit["line"]])
    found = report(metrics="bleu")["correlations"]["bleu"]
    bleu = np.array([corpus_bleu([a], [[b]]).score for a, b in zip(lines["sharp"], lines["reference"], strict=True)])
    ranks = [(bleu < score).sum() + (bleu == score).sum() / 2 for score in bleu]
    rho = np.corrcoef(ranks, range(6))[0, 1]
    assert [cell["rho"] for cell in found["systems"]["sharp"].values()] == [approx(rho), approx(1), None, approx(-rho)]
    assert found["pooled"]["context"]["n"] == 11
    text = cli("rate", "report", "--key=study.json", "study").out
    assert ["sharp", f"{rho:.2f}", "1.00", "-", f"{-rho:.2f}"] in [line.split() for line in text.splitlines()]
