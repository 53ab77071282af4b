"""The layer that fills blanks, and DistilBERT's files, against transformers."""

import pytest
import torch

import wordspace as ws
from wordspace.datasets.pretrained import model_file

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("distilbert/distilbert-base-uncased", "She drank a cup of [MASK]."),
        ("google-bert/bert-base-chinese", "她喝了一杯[MASK]。"),
    ],
)
def test_the_logits_are_those_of_transformers(need_model, name, text):
    from transformers import AutoModelForMaskedLM

    need_model(name, "config.json", "tokenizer.json", "model.safetensors")
    bert = ws.Bert.load(name, head=True)
    ids = torch.tensor([bert.tokenizer.encode(text).ids])
    reference = AutoModelForMaskedLM.from_pretrained(model_file(name, "config.json").parent)
    with torch.no_grad():
        expected = reference(ids).logits
    torch.testing.assert_close(bert.head(bert(ids), bert.words), expected, atol=1e-3, rtol=0)


def test_a_model_without_a_head_says_so(english):
    with pytest.raises(ValueError, match="no head that fills blanks"):
        ws.Bert.load(english, head=True)
