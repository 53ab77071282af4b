"""Running linear layers with oneDNN, a matrix library that comes with torch.

On an AMD processor torch's default library, MKL, takes twice as long for a large product.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional as F

# oneDNN compiles and keeps a routine for each number of rows that it meets. Padding to a multiple
# of this keeps the routines few.
_ROWS = 16
_FEWEST_ROWS = 32  # below this, copying them for oneDNN costs as much as it saves
_ONEDNN = torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability()


def through(x: Tensor, *layers: Callable[[Tensor], Tensor]) -> Tensor:
    """`x` after each of the `layers` in turn. oneDNN is used only under `torch.inference_mode`."""
    rows = x.reshape(-1, x.shape[-1])
    count, suits = len(rows), _ONEDNN and x.is_cpu and x.dtype is torch.float32
    if suits and count >= _FEWEST_ROWS and torch.is_inference_mode_enabled():
        rows = (F.pad(rows, (0, 0, 0, spare)) if (spare := -count % _ROWS) else rows).to_mkldnn()
    for layer in layers:
        rows = layer(rows)
    return rows.to_dense()[:count].unflatten(0, x.shape[:-1])
