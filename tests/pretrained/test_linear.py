import pytest
import torch
from torch import nn
from torch.nn import functional as F

from wordspace.pretrained.linear import through


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("shape", [(0, 8), (1, 1, 8), (3, 17, 36), (2, 128, 64)])
def test_it_gives_what_the_layers_do(shape, dtype):
    torch.manual_seed(0)
    up, down = nn.Linear(shape[-1], 50, dtype=dtype), nn.Linear(50, 7, dtype=dtype)
    x = torch.randn(shape, dtype=dtype)
    assert through(x, up).requires_grad
    with torch.inference_mode():
        torch.testing.assert_close(through(x, up, F.gelu, down), down(F.gelu(up(x))))
