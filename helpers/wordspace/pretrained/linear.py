"""A linear layer that infers with oneDNN, a matrix library that comes with torch.

On an AMD processor torch's default library, MKL, takes twice as long.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

# oneDNN compiles and keeps a routine for each number of rows that it meets. Padding to a multiple
# of this keeps the routines few.
_ROWS = 16
_ONEDNN = torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability()


class Linear(nn.Linear):
    """Outside `torch.inference_mode`, and on other devices, it is torch's own."""

    def forward(self, input: Tensor) -> Tensor:
        suits = _ONEDNN and input.is_cpu and input.dtype is torch.float32 and input.numel()
        if not (suits and torch.is_inference_mode_enabled()):
            return super().forward(input)
        rows = input.reshape(-1, self.in_features)
        padded = F.pad(rows, (0, 0, 0, spare)) if (spare := -len(rows) % _ROWS) else rows
        output = F.linear(padded.to_mkldnn(), self.weight, self.bias).to_dense()
        return output[: len(rows)].view(*input.shape[:-1], self.out_features)
