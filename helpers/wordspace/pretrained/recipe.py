"""How a published sentence encoder turns BERT's output into one vector, read from its files."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from wordspace.datasets.pretrained import model_folder, model_settings
from wordspace.pretrained.checkpoint import optional_settings, read_shape, refusal
from wordspace.text.files import FilePath

_USAGE = "config_sentence_transformers.json"
_POOLING = {"mean": "mean", "mean_tokens": "mean", "cls": "first", "cls_token": "first"}
# Any of these makes sentence-transformers load the model or cut the text in some other way.
_UNSUPPORTED = (
    "model_args", "model_kwargs", "tokenizer_args", "processor_kwargs", "config_args",
    "config_kwargs", "processing_kwargs", "query_length", "document_length", "query_expansion",
)  # fmt: skip
# The E5 models were trained with prompts that their settings do not mention.
_E5_NAME = re.compile(r"(?<![a-z\d])e5(?![a-z\d])", re.IGNORECASE)
_E5_CARD = re.compile(r"""["']passage: |^base_model:\s.*\be5\b""", re.MULTILINE)
_E5_SMALL_BIASES = (0.16748, 0.10767, 0.00783, 0.01295, 0.03983, -0.03275)  # of its first norm


@dataclass(frozen=True)
class Recipe:
    limit: int | None  # tokens read at once
    lower_case: bool
    pooling: str  # "mean" of all the tokens, or the "first" alone
    pools_prompt: bool
    dim: int | None  # only so many of a vector's numbers are kept
    prompts: tuple[str, str] | None  # before a query and before a document; None if unknown
    is_e5: bool


def read_recipe(model: FilePath) -> Recipe:
    """Refuses a model whose vectors we would get wrong. No weights are downloaded."""
    read_shape(model)
    _require_encoder(model)
    if not (modules := optional_settings(model, "modules.json")):
        raise ValueError(
            f"{model} gives no modules.json, so it is not a sentence encoder, or not a whole copy "
            "of one. Bert.load reads a plain BERT."
        )
    steps = [module["type"].rpartition(".")[2] for module in modules]
    if steps not in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"]):
        raise refusal(model, f"has the steps {', '.join(steps)}")
    pooling = model_settings(model, f"{modules[1]['path']}/config.json")
    usage = optional_settings(model, _USAGE)
    similarity, dim = usage.get("similarity_fn_name") or "cosine", usage.get("truncate_dim")
    if similarity != "cosine" and ("Normalize" not in steps or dim):
        raise refusal(model, f"compares vectors by {similarity}")
    reading = model_settings(model, "sentence_bert_config.json")
    if settings := list(filter(reading.get, _UNSUPPORTED)):
        raise refusal(model, f"sets {settings[0]}")
    limit = reading.get("max_seq_length")
    if limit is None:  # newer files keep it with the tokenizer
        limit = model_settings(model, "tokenizer_config.json").get("model_max_length")
    prompts = _declared_prompts(usage)
    is_e5 = not any(prompts) and _is_e5(model)
    return Recipe(
        limit=limit,
        lower_case=bool(reading.get("do_lower_case")),
        pooling=_pooling_mode(model, pooling),
        pools_prompt=pooling.get("include_prompt", True),
        dim=dim,
        prompts=prompts if usage and not is_e5 else None,
        is_e5=is_e5,
    )


def choose_prompts(
    model: FilePath, recipe: Recipe, query: str | None, document: str | None
) -> tuple[str, str]:
    """The prompts that the user gave or, failing that, those that the model declares."""
    for name, prompt in {"query_prompt": query, "document_prompt": document}.items():
        if not isinstance(prompt, str | None):
            raise TypeError(f'{name} must be a string, such as "query: "; got {prompt!r}.')
    if recipe.prompts is None and None in (query, document):
        how = (
            'query_prompt="query: ", document_prompt="passage: " '
            '(in a command, --query-prompt "query: " --document-prompt "passage: ")'
        )
        raise ValueError(
            f"{model} is an E5 model, and needs the prompts that it was trained with. Give {how}."
            if recipe.is_e5
            else f"{model} gives no {_USAGE}, so its prompts are unknown. Give those on its page, "
            f'or "" for none. E5 takes {how}.'
        )
    usual = recipe.prompts or ("", "")
    chosen = usual[0] if query is None else query, usual[1] if document is None else document
    if any(chosen) and not recipe.pools_prompt:
        raise refusal(model, "leaves the prompt out of its pooling")
    return chosen


def _require_encoder(model: FilePath) -> None:
    architectures = model_settings(model, "config.json").get("architectures") or []
    if any(name.endswith("ForSequenceClassification") for name in architectures):
        raise ValueError(
            f"{model} is a cross-encoder or a classifier: it gives a score, not a vector. To "
            "rerank hits with it, use CrossEncoder from sentence-transformers."
        )


def _pooling_mode(model: FilePath, pooling: dict[str, Any]) -> str:
    flags = [name for name, on in pooling.items() if name.startswith("pooling_mode_") and on]
    modes = pooling.get("pooling_mode") or [name.removeprefix("pooling_mode_") for name in flags]
    mode = modes if isinstance(modes, str) else " and ".join(modes)
    if mode not in _POOLING:
        raise refusal(model, f"pools by {mode}")
    return _POOLING[mode]


def _declared_prompts(usage: dict[str, Any]) -> tuple[str, str]:
    prompts = usage.get("prompts") or {}
    query = prompts.get("query") or ""
    document = prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or ""
    default = prompts.get(usage.get("default_prompt_name")) or ""
    return (query, document) if query or document else (default, default)


def _is_e5(model: FilePath) -> bool:
    """A folder may have any name, so its model card and its weights are looked at too."""
    origin = model_settings(model, "config.json").get("_name_or_path", "")
    if _E5_NAME.search(f"{Path(model).name} {Path(origin).name}"):
        return True
    if (folder := model_folder(model)) is None:
        return False
    card = folder / "README.md"
    if card.is_file() and _E5_CARD.search(card.read_text("utf-8", "replace")):
        return True
    try:
        with safe_open(folder / "model.safetensors", "pt") as weights:
            biases = weights.get_tensor("embeddings.LayerNorm.bias")[: len(_E5_SMALL_BIASES)]
    except (OSError, SafetensorError):  # loading the weights says what is wrong with them
        return False
    return np.allclose(biases.tolist(), _E5_SMALL_BIASES, rtol=0, atol=5e-4)
