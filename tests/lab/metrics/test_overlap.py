"""BLEU, ROUGE and METEOR against their libraries, and SARI against its published definitions."""

import shutil
from statistics import fmean

import pytest
import sacrebleu
from nltk.translate.meteor_score import meteor_score
from rouge_score.rouge_scorer import RougeScorer

from idiomsmith.errors import InputError
from idiomsmith.lab.metrics import wordnet
from idiomsmith.lab.metrics.base import UnavailableError
from idiomsmith.lab.metrics.items import make_items

SARI = {
    "About 95 you now get in .": (26.827824, 26.953602, 31.350247),
    "About 95 species are now agreed .": (58.899954, 61.709656, 63.237434),
    "About 95 species are currently agreed .": (50.716089, 50.886818, 46.729309),
}


@pytest.mark.parametrize("output", SARI)
def test_sari_matches_each_definition(score, output):
    source = "About 95 species are currently accepted ."
    references = [
        "About 95 species are currently known .",
        "About 95 species are now accepted .",
        "95 species are now accepted .",
    ]
    found = [score(f"sari-{name}", source, output, *references) for name in ("original", "huggingface", "easse")]
    assert found == pytest.approx(SARI[output], abs=1e-6)


@pytest.mark.parametrize("names", [["reference"], ["reference", "second"]])
def test_bleu_and_rouge_match_their_libraries(metric, lines, names):
    outputs, references = lines["output"], [lines[name] for name in names]
    items = make_items(lines["source"], outputs, references)
    bleu = sacrebleu.corpus_bleu(outputs, references)
    assert metric("bleu").score(items) == pytest.approx(bleu.score)
    for order in (2, 4):
        assert metric(f"bleu{order}").score(items) == pytest.approx(bleu.bp * bleu.precisions[order - 1])
    for kind in ("rouge1", "rouge2", "rougeL"):
        rows = zip(outputs, *references, strict=True)
        best = [max(RougeScorer([kind]).score(one, output)[kind].fmeasure for one in row) for output, *row in rows]
        assert metric(kind).score(items) == pytest.approx(100 * fmean(best))


@pytest.fixture
def tiny_wordnet(tmp_path, no_wordnet):
    """One synset, in the files that Debian's package has."""
    folder = tmp_path / "corpora/wordnet"
    folder.mkdir(parents=True)
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"index.{part}", f"data.{part}", f"{part}.exc"):
            (folder / name).touch()
    (folder / "data.adj").write_text("  1 WordNet 0.1 Copyright nobody\n")
    (folder / "data.noun").write_text("00000000 06 n 02 car 0 auto 0 000 | a vehicle\n")
    (folder / "index.noun").write_text("auto n 1 0 1 0 00000000\ncar n 1 0 1 0 00000000\n")
    return folder


@pytest.mark.parametrize("place", ["option", "system", "nltk", "nltk-zip"])
def test_meteor_finds_synonyms_wherever_wordnet_is(score, tiny_wordnet, tmp_path, monkeypatch, place):
    if place == "system":
        monkeypatch.setattr(wordnet, "SYSTEM_FOLDER", tiny_wordnet)
    if place.startswith("nltk"):
        monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    if place == "nltk-zip":
        shutil.make_archive(tiny_wordnet, "zip", tiny_wordnet.parent, "wordnet")
        shutil.rmtree(tiny_wordnet)
    found = score(
        "meteor", "x", "My car stalls.", "my auto stalled.", wordnet=tiny_wordnet if place == "option" else None
    )
    assert found == pytest.approx(100 * (1 - 0.5 / 4**3))  # four matches in one chunk


def test_a_wrong_or_damaged_wordnet_is_refused(metric, tiny_wordnet, tmp_path):
    with pytest.raises(InputError, match=r"has no index\.noun"):
        metric("meteor", wordnet=tmp_path)
    (tiny_wordnet / "index.noun").write_text("car n many\n")
    with pytest.raises(UnavailableError, match="cannot be read"):
        metric("meteor", wordnet=tiny_wordnet)


def test_meteor_matches_nltk_with_the_real_wordnet(metric):
    try:
        meteor = metric("meteor")
    except UnavailableError as error:
        pytest.skip(str(error))
    output, references = "the big car stopped here .", ["here the large auto stops .", "a bus left ."]
    found = meteor.score(make_items(["x"], [output], [[line] for line in references]))
    expected = meteor_score([line.split() for line in references], output.split(), wordnet=meteor.wordnet)
    assert found == pytest.approx(100 * expected)
    assert "auto" in meteor.wordnet.synsets("car")[0].lemma_names()
