"""The four models that are trained from scratch, on a toy task: replace one word, and keep the rest."""

import random

import pytest
import torch

from idiomsmith.lab.baselines.lstm import Lstm
from idiomsmith.lab.baselines.settings import Scratch
from idiomsmith.lab.baselines.transformer import Transformer
from idiomsmith.lab.baselines.vocabulary import END, START, UNKNOWN, Vocabulary
from idiomsmith.lab.baselines.word_model import GROWTH, CopyModel, WordModel
from idiomsmith.lab.training.fit import fit

SETTINGS = Scratch(
    width=48, layers=1, min_count=2, max_length=40, training={"epochs": 8, "batch_size": 16, "learning_rate": 6e-3}
)
NETWORKS = pytest.mark.parametrize("network", [Lstm, Transformer])
KINDS = pytest.mark.parametrize("kind", [WordModel, CopyModel])


def pairs(numbers):
    """Each has a name that no other has."""
    made = []
    for number in numbers:
        rng = random.Random(number)
        left, right = rng.sample("abcdef", rng.randint(0, 2)), rng.sample("abcdef", rng.randint(0, 2))
        made.append(tuple((*left, f"Name{number}", *verb, *right) for verb in (["quit"], ["gave", "up"])))
    return made


def build(kind, network, settings=SETTINGS):
    torch.manual_seed(0)
    return kind(network, Vocabulary(pairs(range(20)), 2), settings).eval()


@NETWORKS
@KINDS
def test_it_learns_the_task_and_only_a_copy_model_writes_unknown_words(kind, network, tmp_path):
    model = build(kind, network)
    fit(model, [model.encode(pair) for pair in pairs(range(300))], tmp_path, SETTINGS.training, device="cpu")
    sources, targets = zip(*pairs(range(1000, 1030)), strict=True)
    if kind is WordModel:
        targets = [tuple("unk" if word.startswith("Name") else word for word in target) for target in targets]
    assert sum(output == target for output, target in zip(model.generate(sources), targets, strict=True)) >= 24


@NETWORKS
@KINDS
@torch.no_grad()
def test_the_batch_loss_is_that_of_decoding_each_example_word_by_word(kind, network):
    model = build(kind, network, SETTINGS.model_copy(update={"layers": 2}))
    batch = [model.encode(pair) for pair in [*pairs(range(3)), (("Zed", "a", "Zed"), ("Zed", "novel", "a"))]]
    losses = []
    for example in batch:
        source, mask = model.padded([example.source])
        memory, past = model.backbone.read(model.known(source), mask)
        for last, wanted in zip([START, *example.target], example.target, strict=False):
            decoded = model.backbone.write(model.known(torch.tensor([[last]])), memory, mask, past)
            chances, past = model.next_word(decoded, source)[0], decoded.past
            assert float(chances.sum()) == pytest.approx(1, abs=1e-5)
            losses.append(-chances[wanted if wanted < len(chances) else UNKNOWN].log())
    assert float(model(batch)) == pytest.approx(float(torch.stack(losses).mean()), rel=1e-4)


@NETWORKS
def test_a_model_that_never_ends_is_stopped(network):
    model = build(WordModel, network)
    model.bias.data[END] = -1e9
    assert [len(words) for words in model.generate([("a",) * 500, ("a", "b")])] == [SETTINGS.max_length, 2 + GROWTH]


def test_a_word_on_both_sides_of_one_pair_counts_once():
    vocabulary = Vocabulary([(("a", "rare"), ("a", "rare")), (("a",), ("b",))], min_count=2)
    example = vocabulary.encode(("rare", "a", "odd"), ("odd", "a", "absent"))
    assert example.unknown == ("rare", "odd")
    assert vocabulary.decode(example.target, example.unknown) == ("odd", "a", "unk")
