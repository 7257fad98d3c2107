import json
import math
import shutil
import string

import pytest
import torch
import transformers

from idiomsmith.lab.metrics.base import UnavailableError
from idiomsmith.lab.metrics.gruen import grammaticality
from idiomsmith.lab.metrics.redundancy import signs_of_redundancy

TEXT = "Ana ran."


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A masked language model and a classifier that read 24 letters at a time."""
    letters = string.ascii_lowercase
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters, *(f"##{letter}" for letter in letters)]
    tokenizer = transformers.BertTokenizer(vocab={token: number for number, token in enumerate(vocabulary)})
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), max_position_embeddings=26, initializer_range=0.3, **sizes
    )
    folders = {}
    torch.manual_seed(0)
    for name, kind in (
        ("language_model", transformers.BertForMaskedLM),
        ("cola_model", transformers.BertForSequenceClassification),
    ):
        folders[name] = str(tmp_path_factory.mktemp(name))
        kind(config).save_pretrained(folders[name])
        tokenizer.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="module")
def direct(models):
    """The language model, the classifier and the ids of TEXT, straight from Transformers."""
    return (
        transformers.BertForMaskedLM.from_pretrained(models["language_model"]),
        transformers.BertForSequenceClassification.from_pretrained(models["cola_model"]),
        transformers.AutoTokenizer.from_pretrained(models["language_model"])(TEXT, return_tensors="pt").input_ids,
    )


def test_both_perplexities_match_the_model_s_own_loss(score, models, direct):
    model, _, ids = direct
    unmasked = model(ids, labels=ids).loss.exp().item()
    assert score("perplexity", "x", TEXT, "x", **models) == pytest.approx(unmasked, rel=1e-4)
    places = torch.eye(ids.shape[1], dtype=torch.bool)[1:-1]
    masked = model(torch.where(places, 4, ids), labels=torch.where(places, ids, -100)).loss.exp().item()
    assert score("pseudo-perplexity", "x", TEXT, "x", **models) == pytest.approx(masked, rel=1e-4)


def test_a_line_longer_than_the_model_is_scored_whole(metric, models):
    network = metric("perplexity", **models).network
    assert [len(own) for _, own in network.windows("a " * 60)] == [24, 24, 12]


def test_gruen_follows_its_formula(score, models, direct):
    model, cola, ids = direct
    one = (math.exp(-model(ids, labels=ids).loss.exp().item() / 2) + cola(ids).logits[0, 1].item()) / 8 + 0.5
    assert 0.4 < one < 1
    assert score("gruen", "x", TEXT, "x", **models) == pytest.approx(100 * one, abs=1e-3)
    assert score("gruen", "x", f"{TEXT} {TEXT}", "x", **models) == pytest.approx(100 * one - 40, abs=1e-3)
    assert score("gruen", "x", "", "x", **models) == 0
    assert [grammaticality(2, logit) for logit in (-9, 1, 9)] == pytest.approx([0, (1 / math.e + 1) / 8 + 0.5, 1])


def test_a_break_of_focus_costs_ten_points(score, models):
    kept, broken = (score("gruen", "x", f"{TEXT} Ships go.", "x", focus_threshold=at, **models) for at in (-1, 1))
    assert kept - broken == pytest.approx(10)


@pytest.mark.parametrize(
    ("second", "signs"),
    [("we met at noon", 4), ("noon at met we", 1), ("we sat at home", 1), ("Ships go by quickly.", 0)],
)
def test_signs_of_redundancy(second, signs):
    assert signs_of_redundancy("we met at noon", second) == signs


def test_a_model_without_its_head_or_tokenizer_is_refused(metric, models, tmp_path):
    with pytest.raises(UnavailableError, match="has no weights for"):
        metric("gruen", language_model=models["language_model"], cola_model=models["language_model"])
    with pytest.raises(UnavailableError, match="does not load"):
        metric("perplexity", language_model=str(tmp_path))
    bare = shutil.copytree(models["language_model"], tmp_path / "bare", ignore=shutil.ignore_patterns("tok*", "vocab*"))
    with pytest.raises(UnavailableError, match=r"has no tokenizer|does not load"):
        metric("perplexity", language_model=str(bare))


def test_an_absent_model_is_named_and_not_fetched(evaluate):
    ran = evaluate("--metrics", "perplexity", "--language-model", "idiomsmith-tests/absent")
    assert (ran.status, ran.out) == (2, "")
    assert "is not on this machine; add --download" in ran.err
    assert "--cola-model" in evaluate("--metrics", "gruen").err


def test_all_leaves_out_only_what_is_absent(evaluate, models, no_wordnet):
    ran = evaluate("--metrics", "all", "--language-model", models["language_model"], "--json")
    assert json.loads(ran.out).keys() & {"perplexity", "gruen", "meteor"} == {"perplexity"}
    assert "gruen is left out" in ran.err


def test_an_output_with_no_words_has_no_perplexity(evaluate, files, models):
    files["output"].write_text("\n\n\n")
    ran = evaluate("--metrics", "perplexity", "--language-model", models["language_model"])
    assert ran.status == 2
    assert "no words" in ran.err
