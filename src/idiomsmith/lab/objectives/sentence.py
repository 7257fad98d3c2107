"""A Hugging Face encoder-decoder learns to write a whole sentence from a whole sentence, as in both papers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from sacrebleu.metrics.bleu import BLEU
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoModelForSeq2SeqLM, GenerationConfig

from idiomsmith.errors import TrainingError
from idiomsmith.lab.objectives import packing, rewrites
from idiomsmith.lab.objectives.base import LOADING, Objective, with_dropout
from idiomsmith.lab.objectives.codec import Example, SentenceCodec
from idiomsmith.lab.recipe import Decoding

_ROW = 128  # tokens; a longer row spends more on attention between unrelated examples than it saves on padding
_STATIC_ROW, _BUCKET = 512, 64
_BLEU = BLEU(effective_order=True)


class Sentence(Objective):
    """A record is a source and a target. The loss is the mean over the batch's target tokens."""

    sources = rewrites.SOURCES
    own_sources = rewrites.OWN_SOURCES

    def __init__(self, folder: Path, dropout: float, max_length: int = 256) -> None:
        super().__init__()
        config = with_dropout(AutoConfig.from_pretrained(folder), dropout)
        if not config.is_encoder_decoder:
            raise TrainingError(f"{folder} holds a {config.model_type} model; use an encoder-decoder, such as BART")
        self.backbone = AutoModelForSeq2SeqLM.from_pretrained(folder, config=config, **LOADING)
        self.start = self.backbone.generation_config.decoder_start_token_id
        if self.start is None:
            raise TrainingError(f"{folder / 'config.json'} has no decoder_start_token_id; add it")
        # A backbone's own settings can forbid repeated n-grams or force a first token.
        self.backbone.generation_config = GenerationConfig(
            decoder_start_token_id=self.start, eos_token_id=config.eos_token_id, pad_token_id=config.pad_token_id
        )
        max_length = min(max_length, getattr(config, "max_position_embeddings", max_length))
        self.codec = SentenceCodec(folder / "tokenizer.json", config.eos_token_id, max_length)
        self.packed = config.model_type in packing.PACKABLE

    def encode(self, record: tuple[str, str]) -> Example:
        return self.codec.example(*record)

    def units(self, batch: Sequence[Example]) -> int:
        return sum(len(example.target) for example in batch)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        return self.losses(batch).sum() / self.units(batch)

    def losses(self, batch: Sequence[Example]) -> Tensor:
        logits, _, (owners, _, _, labels) = self._live(batch)
        return _by_example(cross_entropy(logits, labels, reduction="none"), owners, len(batch))

    def measure(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        logits, states, (owners, places, inputs, labels) = self._live(batch)
        size = len(batch)
        losses = _by_example(cross_entropy(logits, labels, reduction="none"), owners, size)
        start, stop = torch.tensor([example.phrase for example in batch], device=owners.device)[owners].T
        own = ((start < places) & (places <= stop)).float()  # where the decoder reads one of the phrase's tokens
        gaps = (states.float() - self.backbone.get_decoder().embed_tokens(inputs).float()) * own[:, None]
        gap = _by_example(gaps, owners, size).norm(dim=1) / _by_example(own, owners, size).clamp(min=1)
        return losses / _by_example(torch.ones_like(own), owners, size), gap

    def knows_phrase(self, batch: Sequence[Example]) -> Tensor:
        """Whether greedy decoding, given the words before the phrase, writes the phrase and the token after it."""
        logits, _, (owners, places, _, labels) = self._live(batch)
        start, stop = torch.tensor([example.phrase for example in batch], device=owners.device)[owners].T
        wrong = (logits.argmax(1) != labels) & (start <= places) & (places <= stop)
        return _by_example(wrong.float(), owners, len(batch)) == 0

    def source(self, example: Example) -> tuple[str, Sequence[int]]:
        return example.texts[0], example.source

    def recovery(self, batch: Sequence[Example]) -> Tensor:
        outputs = self.generate([example.texts[0] for example in batch], Decoding(beams=1, batch_size=len(batch)))
        pairs = zip(outputs, batch, strict=True)
        return torch.tensor([_BLEU.sentence_score(output, [it.texts[1]]).score / 100 for output, it in pairs])

    @torch.no_grad()
    def generate(self, sources: Sequence[str], decoding: Decoding) -> list[str]:
        """One line for each source, by beam search with no other rule. It leaves the model in evaluation mode."""
        self.eval()
        encoded, outputs = [self.codec.source(source) for source in sources], [""] * len(sources)
        by_length = sorted(range(len(sources)), key=lambda index: len(encoded[index]))
        # Stopping at the first `beams` endings can drop a likelier sentence that is still being written.
        search = {"length_penalty": decoding.length_penalty, "early_stopping": False} if decoding.beams > 1 else {}
        for at in range(0, len(sources), decoding.batch_size):
            batch = by_length[at : at + decoding.batch_size]
            ids, mask = self.padded([encoded[index] for index in batch])
            room = min(self.codec.max_length, ids.shape[1] * 3 // 2 + 16)
            written = self.backbone.generate(
                input_ids=ids, attention_mask=mask.long(), num_beams=decoding.beams, max_length=room, **search
            )
            for index, row in zip(batch, written.tolist(), strict=True):
                outputs[index] = self.codec.text(row)
        return outputs

    def static_inputs(self, batch: Sequence[Example], weights: Sequence[float] | None) -> Sequence[Tensor] | None:
        if not self.packed:
            return None
        source, target = self._lay_out(batch, static=True)
        shares = torch.tensor([*(weights or [1.0] * len(batch)), 0.0]) / self.units(batch)  # padding takes the last
        return source, target, shares[target[0]]

    def static_loss(self, inputs: Sequence[Tensor]) -> Tensor:
        source, target, shares = inputs
        logits = self._run(source, target).logits.flatten(0, 1).float()
        return (cross_entropy(logits, target[3].flatten(), reduction="none") * shares.flatten()).sum()

    def _lay_out(self, batch: Sequence[Example], static: bool = False) -> tuple[Tensor, Tensor]:
        sources, targets = [it.source for it in batch], [it.target for it in batch]
        rows = [[index] for index in range(len(batch))]
        if self.packed:
            rows = packing.share_rows([len(target) for target in targets], _STATIC_ROW if static else _ROW)
        widths = [packing.widest(rows, sources), packing.widest(rows, targets)]
        if static:
            widths = [-(-max(widths) // _BUCKET) * _BUCKET] * 2
        inputs = [[self.start, *target[:-1]] for target in targets]
        return packing.lay_out(rows, widths[0], sources), packing.lay_out(rows, widths[1], inputs, targets)

    def _live(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, last states and layout of the real target tokens. The output layer sees no others."""
        source, target = self._lay_out(batch)
        live = (target[0].flatten() >= 0).nonzero()[:, 0]
        source, target, live = (it.to(self.backbone.device) for it in (source, target, live))
        head = self.backbone.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, given: given[0].flatten(0, 1)[None, live]):
            output = self._run(source, target)
        return (
            output.logits[0].float(),
            output.decoder_hidden_states[-1].flatten(0, 1)[live],
            target.flatten(1)[:, live],
        )

    def _run(self, source: Tensor, target: Tensor) -> Any:
        common = {"decoder_input_ids": target[2], "use_cache": False, "output_hidden_states": True}
        if not self.packed:
            return self.backbone(input_ids=source[2], attention_mask=(source[0] >= 0).long(), **common)
        within, causal, across = packing.masks(source[0], target[0], self.backbone.dtype)
        encoder, decoder = self.backbone.get_encoder(), self.backbone.get_decoder()
        with packing.positions(encoder, source[1]), packing.positions(decoder, target[1]):
            read = encoder(input_ids=source[2], attention_mask=within)
            return self.backbone(encoder_outputs=read, attention_mask=across, decoder_attention_mask=causal, **common)


def _by_example(values: Tensor, owners: Tensor, size: int) -> Tensor:
    return values.new_zeros(size, *values.shape[1:]).index_add(0, owners, values)
