import pytest
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from idiomsmith.lab.objectives import packing
from idiomsmith.lab.objectives.sentence import Sentence
from idiomsmith.lab.recipe import Decoding, Training
from idiomsmith.lab.training.fit import fit

PAIRS = [
    ("Ana [MASK] about the party", "Ana spilled the beans about the party"),
    ("Omar [MASK]", "Omar hit the roof"),
    ("The cook <V> read <V> the novel", "The cook devoured the novel"),
    ("A pilot gave up after ten tries when the bill came", "A pilot threw in the towel after ten tries"),
]


def reference(objective, batch):
    """Transformers' own loss, on a padded batch."""
    ids, mask = objective.padded([example.source for example in batch])
    labels = pad_sequence([torch.tensor(it.target) for it in batch], batch_first=True, padding_value=-100)
    return objective.backbone(input_ids=ids, attention_mask=mask, labels=labels, output_hidden_states=True)


@pytest.fixture(scope="module")
def pegasus(backbones, tmp_path_factory):
    """A family that is not packed."""
    folder = tmp_path_factory.mktemp("pegasus")
    sizes = transformers.AutoConfig.from_pretrained(backbones["bart"]).to_dict()
    sizes = {key: value for key, value in sizes.items() if key.startswith(("encoder_", "decoder_", "d_", "vocab"))}
    config = transformers.PegasusConfig(**sizes, pad_token_id=1, eos_token_id=2)
    transformers.PegasusForConditionalGeneration(config).save_pretrained(folder)
    (folder / "tokenizer.json").write_bytes((backbones["bart"] / "tokenizer.json").read_bytes())
    return folder


@pytest.mark.parametrize("family", ["t5", "gated-t5", "bart", "pegasus"])
@pytest.mark.parametrize("copies", [1, 12], ids=["one row", "several rows"])
def test_the_loss_and_gradient_are_those_of_a_padded_batch(backbones, pegasus, family, copies):
    objective = Sentence(pegasus if family == "pegasus" else backbones[family], 0.0)
    batch = [objective.encode(pair) for pair in PAIRS] * copies
    ours, theirs = objective(batch), reference(objective, batch).loss
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-5)
    ours, theirs = (
        torch.autograd.grad(loss, [it for it in objective.parameters() if it.requires_grad], materialize_grads=True)
        for loss in (ours, theirs)
    )
    assert all(torch.allclose(a, b, atol=1e-4, rtol=1e-3) for a, b in zip(ours, theirs, strict=True))


def test_the_output_layer_sees_only_real_tokens(backbones):
    objective, seen = Sentence(backbones["t5"], 0.0), []
    batch = [objective.encode(pair) for pair in PAIRS] * 12
    objective.backbone.lm_head.register_forward_hook(lambda _, __, logits: seen.append(logits.shape[:-1].numel()))
    objective(batch)
    assert seen == [sum(len(example.target) for example in batch)]


def test_rows_hold_every_example_once_with_little_padding():
    lengths = [70, 12, 33, 25, 41, 18, 29, 36]
    rows = packing.share_rows(lengths, 128)
    assert sorted(index for row in rows for index in row) == list(range(8))
    assert len(rows) * max(sum(lengths[index] for index in row) for row in rows) < 1.05 * sum(lengths)


@pytest.mark.parametrize("family", ["t5", "bart"])
@torch.no_grad()
def test_difficulty_is_measured_on_the_phrase_as_in_a_plain_pass(backbones, family):
    objective = Sentence(backbones[family], 0.0).eval()
    batch = [objective.encode(pair) for pair in PAIRS]
    losses, gaps = objective.measure(batch)
    start, stop = batch[0].phrase
    assert objective.codec.text(batch[0].target[start:stop]).replace("▁", "").split() == ["spilled", "the", "beans"]
    plain = reference(objective, batch[:1])
    embedded = objective.backbone.get_input_embeddings()(torch.tensor(batch[0].target[start:stop]))
    gap = (plain.decoder_hidden_states[-1][0, start + 1 : stop + 1] - embedded).mean(0).norm()
    assert (losses[0].item(), gaps[0].item()) == pytest.approx((plain.loss.item(), gap.item()), rel=1e-4)


@pytest.mark.parametrize(("family", "mask"), [("t5", "<extra_id_0>"), ("bart", "<mask>")])
def test_each_family_gets_its_own_mask(backbones, family, mask):
    codec = Sentence(backbones[family], 0.0).codec
    assert codec.source("Omar [MASK]") == codec.source("Omar ___")
    assert codec.tokenizer.token_to_id(mask) in codec.source("Omar [MASK]")


def test_a_long_sentence_is_cut_and_still_ends(backbones):
    objective = Sentence(backbones["bart"], 0.0, max_length=8)
    example = objective.encode(("Ana " * 30 + "[MASK]", "Ana " * 30 + "hit the roof"))
    assert (len(example.source), len(example.target), example.target[-1]) == (8, 8, objective.codec.end)
    assert all(value.isfinite().all() for value in objective.measure([example]))


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_it_learns_to_write_the_targets(toys, tmp_path, family):
    objective = Sentence(toys[family], 0.0)
    pairs = [
        ("Ana [MASK] then", "Ana saw red then"),
        ("Omar <V> ran <V>", "Omar flew"),
        ("Mei [MASK]", "Mei sat tight"),
    ]
    examples = [objective.encode(pair) for pair in pairs]
    assert not objective.knows_phrase(examples).any()
    fit(objective, examples * 100, tmp_path, Training(batch_size=3, learning_rate=1e-2, group_by_length=False))
    written = objective.generate([source for source, _ in pairs], Decoding(beams=2, batch_size=2))
    assert written == [target for _, target in pairs]
    assert objective.knows_phrase(examples).all()
