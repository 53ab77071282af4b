"""A BERT distilled into a table, with one row for each subword whatever its context."""

import numpy as np
import torch

from wordspace.pretrained.bert import Bert
from wordspace.support.arrays import Floats
from wordspace.support.progress import progress
from wordspace.text.ids import Ids

# A row is mostly the subword's embedding. BERT's output alone loses which word was used, and
# searches much worse in Chinese.
_OUTPUT_SHARE = 0.25
_SAMPLE = 256  # subwords, from which the mean and spread of all are estimated
_BATCH = 340  # subwords


class StaticTable:
    """Rows are computed when they are first needed, since a text uses few of the subwords."""

    def __init__(self, bert: Bert) -> None:
        self._bert, self._marks = bert, bert.tokenizer.encode("").ids
        self._rows = np.zeros(bert.words.shape, np.float32)
        self._is_done = np.zeros(len(bert.words), bool)
        sample = self._both(np.linspace(0, len(bert.words) - 1, _SAMPLE, dtype=np.int32))
        self._centre = sample.mean(axis=1, keepdims=True)
        self._spread = (sample - self._centre).std(axis=(1, 2), keepdims=True)

    def with_rows(self, needed: Ids) -> Floats:
        """The whole table, in which at least these subwords' rows are filled in."""
        new = np.unique(needed[~self._is_done[needed]])
        with progress("Distilling", total=len(new), unit=" subwords") as bar:
            for first in range(0, len(new), _BATCH):
                ids = new[first : first + _BATCH]
                embedding, output = (self._both(ids) - self._centre) / self._spread
                self._rows[ids] = (1 - _OUTPUT_SHARE) * embedding + _OUTPUT_SHARE * output
                self._is_done[ids] = True
                bar.update(len(ids))
        return self._rows

    @torch.inference_mode()
    def _both(self, ids: Ids) -> Floats:
        """(2, subwords, dim): each one's embedding, and BERT's output for it as a whole text."""
        start, end = self._marks
        texts = torch.tensor([[start, i, end] for i in ids.tolist()])
        return torch.stack([self._bert.words[texts[:, 1]], self._bert(texts)[:, 1]]).numpy()
