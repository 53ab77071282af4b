import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer

import wordspace as ws
from wordspace.evaluate import compare


def noise(count, words=8):
    rng = np.random.default_rng(0)
    return [" ".join(f"w{i}" for i in rng.integers(300, size=words)) for _ in range(count)]


def test_only_bigrams_see_word_order():
    orders = ["dog bites man", "man bites dog"]
    texts = [f"{orders[n % 2]} {text}" for n, text in enumerate(noise(100))]
    result = compare(texts, [n % 2 for n in range(100)], ["counts", "tfidf", "bigrams"])
    table = result.table()
    assert result.advice == "Use bigrams. It is clearly ahead."
    assert (table["accuracy"]["bigrams"], table["accuracy"]["majority label"]) == (1, 0.5)
    assert table["low"]["tfidf"] < table["accuracy"]["tfidf"] < table["high"]["tfidf"] < 0.7


def test_of_level_methods_the_simpler_is_advised():
    texts = [f"{['a b c d', 'e f g h'][n % 2]} {text}" for n, text in enumerate(noise(100))]
    result = compare(texts, "ab" * 50, ["counts", "tfidf"])
    assert result.level == ["counts", "tfidf"]
    assert result.advice.endswith("Start with counts.")


def test_copies_cannot_make_random_labels_look_learnable():
    texts, labels = noise(100, 30), np.random.default_rng(1).integers(2, size=100).tolist()
    copies = [*texts, *map(str.upper, texts), *(f"{text} thanks" for text in texts), "!", "!"]
    result = compare(copies, [*labels * 3, 0, 0], ["tfidf"])
    assert (result.kept, result.copies) == (101, 201)
    assert result.advice.startswith("No method clearly beats")


def test_no_method_learns_from_the_texts_that_test_it():
    tested = []

    class Watched(ws.BagOfWords):
        def fit_transform(self, corpus, y=None):
            self.seen = set(corpus)
            return super().fit_transform(corpus)

        def transform(self, corpus):
            assert not self.seen & set(corpus)
            tested.extend(corpus)
            return super().transform(corpus)

    compare(noise(60), "ab" * 30, {"watched": Watched()})
    assert sorted(tested) == sorted(noise(60))


def test_a_method_that_learns_nothing_encodes_once_and_one_that_fails_is_named():
    calls = []
    ready = FunctionTransformer(lambda texts: calls.append(1) or np.c_[list(map(len, texts))])
    with pytest.warns(UserWarning, match="rare is left out: No word reaches"):
        result = compare(noise(40), "ab" * 20, {"rare": ws.TfIdf(min_count=99), "length": ready})
    assert (calls, list(result.seconds)) == ([1], ["length"])


@pytest.mark.parametrize(
    ("labels", "methods", "message"),
    [
        ("a" * 40, ["tfidf"], "40 texts and 1 labels"),
        (range(40), ["tfidf"], "40 texts and 40 labels"),
        ("ab", ["tfidf"], "one label for each"),
        ([*"a" * 39, None], ["tfidf"], "none missing"),
        ("ab" * 20, ["bert"], "method must be one of"),
        ("ab" * 20, [], "at least one method"),
    ],
)
def test_bad_input(labels, methods, message):
    with pytest.raises(ValueError, match=message):
        compare(noise(40), labels, methods)
