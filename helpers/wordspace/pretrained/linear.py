"""A linear layer that infers with oneDNN, which torch carries.

torch's default, MKL, takes twice as long on an AMD processor, and cannot keep the weights in the
order in which it reads them.
"""

import torch
from torch import Tensor, nn

# torch's compiler uses these two operators. They are not public, so a later torch may lack them.
_ONEDNN = (
    torch.backends.mkldnn.is_available()
    and "AVX" in torch.backends.cpu.get_cpu_capability()
    and all(hasattr(torch.ops.mkldnn, op) for op in ("_reorder_linear_weight", "_linear_pointwise"))
)


class Linear(nn.Linear):
    """Outside `torch.inference_mode`, and on other devices, it is torch's own."""

    _packed: Tensor | None = None

    def pack(self) -> None:
        """Speeds up short texts. The weights must not change afterwards."""
        if _suits(self.weight):
            self._packed = torch.ops.mkldnn._reorder_linear_weight(self.weight)

    def forward(self, input: Tensor) -> Tensor:
        if not (torch.is_inference_mode_enabled() and _suits(input)):
            return super().forward(input)
        weight = self.weight if self._packed is None else self._packed
        return torch.ops.mkldnn._linear_pointwise(input, weight, self.bias, "none", [], "")


def _suits(tensor: Tensor) -> bool:
    return _ONEDNN and tensor.is_cpu and tensor.dtype is torch.float32
