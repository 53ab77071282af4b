from copy import deepcopy

import pytest
import torch

from wordspace.pretrained.bert import Block
from wordspace.pretrained.packing import pack_linear_layers


@pytest.mark.parametrize("shape", [(1, 1, 8), (3, 17, 36), (2, 130, 64)])
@torch.inference_mode()
def test_packed_layers_give_what_plain_ones_do(shape):
    torch.manual_seed(0)
    plain, x = Block(shape[-1], heads=4, hidden=50), torch.randn(shape)
    pack_linear_layers(packed := deepcopy(plain))
    torch.testing.assert_close(packed(x), plain(x))
