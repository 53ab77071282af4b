"""A weighted average of language models."""

from collections.abc import Sequence
from copy import copy

import numpy as np
from scipy.special import logsumexp

from wordspace.prediction.language_model import LanguageModel, require_one_vocabulary
from wordspace.support.arrays import Floats
from wordspace.text.ids import Ids


class Mixture(LanguageModel):
    """P(w | h) = Σ_m weight_m P_m(w | h) over fitted models that share one vocabulary.

    models: fitted language models. Strings are split by the first one's tokenizer.
    weights: one for each model, summing to 1. By default they are equal.
    """

    def __init__(
        self, models: Sequence[LanguageModel], weights: Sequence[float] | None = None
    ) -> None:
        if not models:
            raise ValueError("models is empty. Give at least one fitted language model.")
        require_one_vocabulary(models)
        shares = np.full(len(models), 1 / len(models)) if weights is None else np.array(weights)
        if shares.shape != (len(models),) or shares.min() < 0 or not np.isclose(shares.sum(), 1):
            raise ValueError(
                f"weights must be {len(models)} numbers, 0 or more, that sum to 1; got {weights}."
            )
        self.models, self.weights, self._shares = models, weights, shares / shares.sum()
        self._parts = [copy(model) for model in models]  # safe from a later refit
        self.vocabulary_, self.tokenizer = models[0].vocabulary_, models[0].tokenizer

    def _log_probs(self, ids: Ids) -> Floats:
        parts = [model._log_probs(ids) for model in self._parts]
        return logsumexp(parts, b=self._shares[:, None], axis=0)

    def _next(self, history: list[int]) -> Floats:
        return self._shares @ np.array([model._next(history) for model in self._parts])
