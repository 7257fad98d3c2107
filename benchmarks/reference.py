"""The tool's networks run by PyTorch in fp32 instead of the int8 engine, with the same weights and the same search."""

import pkgutil
from pathlib import Path

import torch
from safetensors.torch import load_file

from idiomsmith.lab.recipe import Lora
from idiomsmith.lab.training.adapters import add_lora, load_adapter
from idiomsmith.lab.training.run import OBJECTIVES
from idiomsmith.models import cache as converted
from idiomsmith.models.bundle import Bundle
from idiomsmith.models.hub import backbone_folder
from idiomsmith.models.onnx.encoders import OnnxDetector, OnnxRetriever, OnnxSenseDetector
from idiomsmith.models.onnx.generator import OnnxGenerator
from idiomsmith.models.protocols import Networks


class TorchTree:
    def __init__(self, model, source):
        self.model, self.encoded = model, model.get_encoder()(torch.tensor([source])).last_hidden_state

    def grow(self, paths):
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(path) for path in paths], batch_first=True)
        encoded = (self.encoded.expand(len(paths), -1, -1),)
        output = self.model(encoder_outputs=encoded, decoder_input_ids=ids, output_hidden_states=True)
        last = (range(len(paths)), [len(path) - 1 for path in paths])
        self.states = output.decoder_hidden_states[-1][last].numpy()
        return output.logits[last].log_softmax(1).numpy()


class TorchSession:
    def __init__(self, model):
        self.model = model

    def states(self, asked):
        return [self.model(torch.tensor([ids])).last_hidden_state[0, list(places)].numpy() for ids, places in asked]


class TorchEncoder:
    store = None  # so that the vectors of senses are PyTorch's too

    def __init__(self, part):
        super().__init__(converted.prepare(part))
        self._session = TorchSession(objective_of(part).backbone)


class TorchDetector(TorchEncoder, OnnxDetector):
    pass


class TorchSenseDetector(TorchEncoder, OnnxSenseDetector):
    pass


class TorchRetriever(TorchEncoder, OnnxRetriever):
    pass


class TorchGenerator(OnnxGenerator):
    def __init__(self, part):
        super().__init__(converted.prepare(part))
        self.objective = objective_of(part)

    def _tree(self, prompt):
        return TorchTree(self.objective.backbone, self.objective.codec.source(prompt))


def objective_of(part):
    objective = pkgutil.resolve_name(OBJECTIVES[part.name])(backbone_folder(part), 0.0)
    rank = next(len(weight) for name, weight in load_file(part.adapter).items() if name.endswith("lora_A"))
    add_lora(objective, Lora(rank=rank, alpha=rank * part.lora_scale), bf16=False)
    load_adapter(objective, part.adapter)
    return objective.eval().requires_grad_(False)


def torch_networks(folders):
    """The first part of each kind, with the calibration of the first folder."""
    parts = Bundle(map(Path, folders)).parts
    first = {part.name: part for part in reversed(parts)}
    return Networks(
        (TorchDetector if first["detector"].input_format == 1 else TorchSenseDetector)(first["detector"]),
        TorchRetriever(first["retriever"]),
        TorchGenerator(first["generator"]),
        calibration=parts[0].folder,
    )
