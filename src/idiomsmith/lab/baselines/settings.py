"""What the baselines leave open. The scales of `reproduce pie` give the values."""

from pydantic import Field, model_validator

from idiomsmith.lab.recipe import Decoding, Lora, Section, Training


class Trained(Section):
    train_limit: int | None = Field(default=None, gt=0)  # pairs
    max_length: int = Field(default=128, ge=8)
    training: Training = Training()


class Scratch(Trained):
    width: int = Field(gt=0, multiple_of=2)
    layers: int = Field(gt=0)  # of the encoder, and of the decoder
    heads: int = Field(default=4, gt=0)
    min_count: int = Field(gt=0)  # training pairs that a word must be in to enter the vocabulary

    @model_validator(mode="after")
    def _whole_heads(self) -> "Scratch":
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


class Pretrained(Trained):
    backbone: str
    revision: str = "main"
    lora: Lora | None = None  # absent: train all weights


class Writer(Pretrained):
    decoding: Decoding = Decoding()


class Retrieval(Pretrained):
    shortlist: int | None = Field(default=None, gt=1)  # absent: the classifier reads every idiom
    negatives: int = Field(default=1, gt=0)  # for each positive
    hard_negatives: bool | None = None  # false: from all idioms, as in the paper; absent: from any shortlist


class Baselines(Section):
    lstm: Scratch
    transformer: Scratch
    bart: Writer  # also the pipeline's last stage
    retriever: Retrieval
    tagger: Pretrained
