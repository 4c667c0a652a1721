"""LoRA adapters: small enough to ship, and they cost no time once merged into the encoder."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear, down: Tensor, up: Tensor) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(down.to(frozen.weight.device, torch.float32, copy=True))
        self.up = nn.Parameter(up.to(frozen.weight.device, torch.float32, copy=True))

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.frozen(inputs) + linear(linear(inputs, self.down), self.up)
        return outputs


def _linear_layers(model: nn.Module) -> list[tuple[str, nn.Linear]]:
    return [(name, part) for name, part in model.named_modules() if isinstance(part, nn.Linear)]


def new_adapter(model: nn.Module, rank: int) -> dict[str, Tensor]:
    """Returns an adapter that leaves the model's output unchanged."""
    adapter = {}
    for name, layer in _linear_layers(model):
        adapter[f"{name}.down"] = torch.randn(rank, layer.in_features) / layer.in_features**0.5
        adapter[f"{name}.up"] = torch.zeros(layer.out_features, rank)
    return adapter


def attach(model: nn.Module, adapter: Mapping[str, Tensor]) -> dict[str, nn.Parameter]:
    """Wraps the model's frozen layers with an adapter, and returns its trainable parameters."""
    for name, layer in _linear_layers(model):
        model.set_submodule(name, _Adapted(layer, adapter[f"{name}.down"], adapter[f"{name}.up"]))
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def merge(model: nn.Module, adapter: Mapping[str, Tensor]) -> None:
    for name, layer in _linear_layers(model) if adapter else ():
        change = adapter[f"{name}.up"].float() @ adapter[f"{name}.down"].float()
        layer.weight.data = change.add_(layer.weight.data)
