"""The file of a trained link model: a classifier, and the changes to its encoder."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import msgspec
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from diglot_core.model.errors import ModelError
from diglot_core.system.files import write_whole
from indexer.words.network import LinkNetwork

SHIPPED = Path(__file__).with_name("labse-links.safetensors")
_FORMAT = "diglot-links-1"
_GROUPS = "classifier", "adapter", "pruning"


class Shape(msgspec.Struct, frozen=True):
    encoder: str
    fingerprint: str
    width: int
    layers: tuple[int, ...] = (0, 3, 5, 6, 7, 8)
    channels: int = 32
    blocks: int = 3

    def new_network(self) -> LinkNetwork:
        return LinkNetwork(len(self.layers), self.width, self.channels, self.blocks)


@dataclass(frozen=True)
class Weights:
    shape: Shape
    classifier: dict[str, Tensor]
    adapter: dict[str, Tensor]
    pruning: dict[str, Tensor] = field(default_factory=dict)
    """Applies before the adapter. Without it, the encoder is whole."""

    @classmethod
    def read(cls, path: Path) -> "Weights":
        try:
            with safe_open(path, "pt") as file:
                shape = msgspec.json.decode((file.metadata() or {})[_FORMAT], type=Shape)
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except (OSError, KeyError, SafetensorError, msgspec.DecodeError) as error:
            raise ModelError(f"{path} is not a model that `diglot train` wrote.") from error
        return cls(shape, *(_under(f"{group}.", tensors) for group in _GROUPS))

    def write(self, path: Path) -> None:
        write_whole(path, self._packed())

    @property
    def digest(self) -> str:
        return sha256(self._packed()).hexdigest()[:8]

    def network(self) -> LinkNetwork:
        network = self.shape.new_network()
        network.load_state_dict(self.classifier)
        return network

    def _packed(self) -> bytes:
        tensors = {
            f"{group}.{name}": _stored(tensor)
            for group in _GROUPS
            for name, tensor in getattr(self, group).items()
        }
        return save(tensors, {_FORMAT: msgspec.json.encode(self.shape).decode()})


def _stored(tensor: Tensor) -> Tensor:
    return (tensor.half() if tensor.is_floating_point() else tensor).detach().cpu().contiguous()


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name[len(prefix) :]: t for name, t in tensors.items() if name.startswith(prefix)}
