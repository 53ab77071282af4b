import pytest
import torch

from wordspace.pretrained.linear import Linear


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("shape", [(8,), (0, 8), (1, 1, 8), (3, 17, 36), (2, 130, 64)])
def test_inference_gives_what_torchs_layer_does(shape, dtype):
    torch.manual_seed(0)
    layer, x = Linear(shape[-1], 50, dtype=dtype), torch.randn(shape, dtype=dtype)
    expected = layer(x)
    assert expected.requires_grad
    with torch.inference_mode():
        torch.testing.assert_close(layer(x), expected)
