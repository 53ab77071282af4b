"""Linear layers laid out once for oneDNN, which torch carries.

torch's default, MKL, reads the weights in their stored order at every call, and uses half the
width of an AMD processor's vector registers.
"""

import torch
from torch import Tensor, nn


class PackedLinear(nn.Module):
    """What an `nn.Linear` gives, in float32, with no gradient."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight)
        self.bias = layer.bias

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, "none", [], "")


def pack_linear_layers(model: nn.Module) -> None:
    """Replace them in place, on the processors that gain by it."""
    if torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability():
        for parent in list(model.modules()):
            for name, layer in parent.named_children():
                if isinstance(layer, nn.Linear):
                    setattr(parent, name, PackedLinear(layer))
