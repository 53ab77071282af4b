"""Reading a published model, and refusing one that we would run wrongly.

Only JSON and safetensors are read, so nothing is unpickled and no downloaded code runs.
"""

from collections.abc import Mapping
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from torch import Tensor

from wordspace.datasets.pretrained import (
    ENGLISH_ENCODER,
    damaged,
    model_file,
    model_settings,
)
from wordspace.datasets.store import DataError, models
from wordspace.text.files import FilePath

_IMPLEMENTED = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
_SHAPE = {
    "size": "vocab_size",
    "limit": "max_position_embeddings",
    "dim": "hidden_size",
    "layers": "num_hidden_layers",
    "heads": "num_attention_heads",
    "hidden": "intermediate_size",
}
# Our name for each part, and the published one.
_PARTS = {
    "words": "embeddings.word_embeddings.weight",
    "positions": "embeddings.position_embeddings.weight",
    "segment": "embeddings.token_type_embeddings.weight",
    "norm": "embeddings.LayerNorm",
    "blocks": "encoder.layer",
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm2": "output.LayerNorm",
    "head": "cls.predictions",
    "transform": "transform.dense",
    "norm3": "transform.LayerNorm",
}
# DistilBERT is BERT with no segment vector, under other names: its own, and BERT's.
_DISTILLED_SETTINGS = {
    "dim": "hidden_size",
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "hidden_dim": "intermediate_size",
    "activation": "hidden_act",
}
_DISTILLED_PARTS = {
    "distilbert.": "",
    "transformer.layer": _PARTS["blocks"],
    "attention.q_lin": _PARTS["query"],
    "attention.k_lin": _PARTS["key"],
    "attention.v_lin": _PARTS["value"],
    "attention.out_lin": _PARTS["mix"],
    "sa_layer_norm": _PARTS["norm1"],
    "ffn.lin1": _PARTS["up"],
    "ffn.lin2": _PARTS["down"],
    "output_layer_norm": _PARTS["norm2"],
    "vocab_transform": "cls.predictions.transform.dense",
    "vocab_layer_norm": "cls.predictions.transform.LayerNorm",
    "vocab_projector.bias": "cls.predictions.bias",
}
# Settings of tokenizer_config.json, with which transformers overrules those of tokenizer.json.
_NORMALISING = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}


def read_shape(model: FilePath) -> dict[str, Any]:
    """The arguments of `Bert`."""
    config = model_settings(model, "config.json")
    if _is_distilled(model):
        config = {_DISTILLED_SETTINGS.get(name, name): value for name, value in config.items()}
    elif config.get("model_type") != "bert":
        raise refusal(model, f"has the architecture {config.get('model_type')}, not bert")
    if config.get("auto_map"):
        raise refusal(model, "needs code of its own")
    for setting, value in _IMPLEMENTED.items():
        if config.get(setting, value) != value:
            raise refusal(model, f"has {setting} = {config[setting]}")
    if absent := [name for name in _SHAPE.values() if name not in config]:
        raise damaged(model_file(model, "config.json"), f"it has no {absent[0]}")
    shape = {ours: config[theirs] for ours, theirs in _SHAPE.items()}
    return shape | {"eps": config.get("layer_norm_eps", 1e-12)}


def read_tokenizer(model: FilePath, size: int) -> Tokenizer:
    """One that neither cuts nor pads, whatever its file says."""
    path = model_file(model, "tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # tokenizers raises nothing narrower
        raise damaged(path, error) from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # The course's own models need no second file: in their pinned revisions the two agree.
    if isinstance(tokenizer.normalizer, BertNormalizer) and model not in models():
        settings = optional_settings(model, "tokenizer_config.json")
        for theirs in _NORMALISING.keys() & settings.keys():
            setattr(tokenizer.normalizer, _NORMALISING[theirs], settings[theirs])
    if tokenizer.get_vocab_size() > size or len(tokenizer.encode("").ids) != 2:
        raise refusal(model, "has a tokenizer that does not fit a BERT of its size")
    return tokenizer


def read_weights(model: FilePath, wanted: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """A float32 tensor of the same name and shape for each of `wanted`."""
    path = model_file(model, "model.safetensors")
    try:
        stored = {_modern(name): tensor for name, tensor in load_file(path).items()}
    except SafetensorError as error:
        raise damaged(path, error) from None
    if _is_distilled(model):
        stored = {_undistilled(name): tensor for name, tensor in stored.items()}
        stored[_PARTS["segment"]] = torch.zeros(1, *wanted["segment"].shape)
    if "head.bias" in wanted:
        if "cls.predictions.bias" not in stored:
            raise ValueError(f"{model} has no head that fills blanks. Load it without head=True.")
        if not model_settings(model, "config.json").get("tie_word_embeddings", True):
            raise refusal(model, "has output vectors that are not its embeddings")
    weights = {}
    for name, blank in wanted.items():
        published = ".".join(_PARTS.get(part, part) for part in name.split("."))
        if published not in stored:
            raise damaged(path, f"it has no {published}")
        weights[name] = (stored[published][0] if name == "segment" else stored[published]).float()
        if weights[name].shape != blank.shape:
            raise damaged(path, f"the shape of {published} disagrees with config.json")
    return weights


def optional_settings(model: FilePath, filename: str) -> Any:
    """A JSON file's content, or {} if the model lacks it. A mirror may report that as any error."""
    try:
        model_file(model, filename)
    except DataError:
        return {}
    return model_settings(model, filename)


def _is_distilled(model: FilePath) -> bool:
    return bool(model_settings(model, "config.json").get("model_type") == "distilbert")


def _undistilled(name: str) -> str:
    for own, berts in _DISTILLED_PARTS.items():
        name = name.replace(own, berts)
    return name


def _modern(name: str) -> str:
    """The first BERT files have a prefix, and other names for a layer norm's parameters."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def refusal(model: FilePath, reason: str) -> ValueError:
    """The error for a model that we would run wrongly."""
    return ValueError(
        f"{model} {reason}, which wordspace does not implement. Use a model such as "
        f"{ENGLISH_ENCODER}, or run this one with sentence-transformers, which Hybrid takes."
    )
