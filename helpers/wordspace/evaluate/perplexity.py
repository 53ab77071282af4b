"""Comparing language models fairly."""

from collections.abc import Mapping

from wordspace.prediction.language_model import LanguageModel, require_one_vocabulary
from wordspace.text.corpus import Corpus, each_document


def compare_perplexity(models: Mapping[str, LanguageModel], corpus: Corpus) -> dict[str, float]:
    """Each model's perplexity on the same tokens. Different vocabularies are refused.

    models: {name: fitted language model}.
    corpus: the sentences to score.
    """
    if not models:
        raise ValueError("models is empty. Give a dictionary from names to fitted models.")
    require_one_vocabulary(models.values())
    sentences = list(map(next(iter(models.values())).tokens, each_document(corpus)))
    return {name: model.perplexity(sentences) for name, model in models.items()}
