"""The tool's networks run by PyTorch in fp32 instead of the int8 engine, with the same weights and the same search."""

import pkgutil
from functools import cache

import torch
from safetensors.torch import load_file

from idiomsmith.lab.recipe import Lora
from idiomsmith.lab.training.adapters import add_lora, load_adapter
from idiomsmith.lab.training.run import OBJECTIVES
from idiomsmith.models import cache as converted
from idiomsmith.models.bundle import Bundle
from idiomsmith.models.hub import backbone_folder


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


class TorchBundle(Bundle):
    def __init__(self, folders, scratch):
        super().__init__(folders)
        self.scratch = scratch
        self._load = cache(self._with_torch)

    def _with_torch(self, part, kind):
        objective = pkgutil.resolve_name(OBJECTIVES[part.name])(backbone_folder(part), 0.0)
        rank = next(len(weight) for name, weight in load_file(part.adapter).items() if name.endswith("lora_A"))
        add_lora(objective, Lora(rank=rank, alpha=rank * part.lora_scale), bf16=False)
        load_adapter(objective, part.adapter)
        model, network = objective.backbone.eval().requires_grad_(False), kind(converted.prepare(part))
        getattr(network, "_notes", None)  # read from the converted folder
        network.folder = self.scratch  # so that the sense vectors are PyTorch's too
        network._states = lambda ids: model(torch.tensor([ids])).last_hidden_state[0].numpy()
        network._tree = lambda prompt: TorchTree(model, objective.codec.source(prompt))
        return network
