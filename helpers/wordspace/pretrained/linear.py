"""A linear layer that infers with oneDNN, which torch carries.

torch's default, MKL, takes twice as long on an AMD processor, and cannot keep the weights in the
order in which it reads them.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_ROWS = 16  # oneDNN compiles and keeps a routine for each number of rows, so it gets few of them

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
        rows = input.reshape(-1, self.in_features)
        padded = F.pad(rows, (0, 0, 0, spare)) if (spare := -len(rows) % _ROWS) else rows
        output = torch.ops.mkldnn._linear_pointwise(padded, weight, self.bias, "none", [], "")
        return output[: len(rows)].view(*input.shape[:-1], self.out_features)


def _suits(tensor: Tensor) -> bool:
    return _ONEDNN and tensor.is_cpu and tensor.dtype is torch.float32
