import numpy as np
import pytest
import torch

import wordspace as ws
from wordspace.neural.examples import skipgram_pairs
from wordspace.neural.modules import FullSoftmax, HierarchicalSoftmax, NegativeSampling
from wordspace.neural.nnlm import NNLMNetwork
from wordspace.neural.training import as_dataset, mean_loss, train
from wordspace.text.numbered import encode

SMALL = {"context": 2, "dim": 8, "hidden": 16}


def test_a_short_last_batch_does_not_change_the_loss():
    rng = np.random.default_rng(0)
    dataset = as_dataset(rng.integers(5, size=(33, 2)), rng.integers(5, size=33))
    network = NNLMNetwork(5, **SMALL)
    unbatched = network(*dataset[:]).item()
    assert mean_loss(network, dataset, batch_size=32) == pytest.approx(unbatched, abs=1e-6)
    history = train(network, dataset, epochs=1, batch_size=32, learning_rate=1e-12)
    assert history.epochs == [pytest.approx(unbatched, abs=1e-6)]


@pytest.mark.parametrize("module", [HierarchicalSoftmax, NegativeSampling])
def test_a_learner_can_train_the_modules(two_topics, module):
    ids, vocabulary = encode(two_topics)
    model = module(vocabulary.counts, dim=8)
    train(model, as_dataset(*skipgram_pairs(ids, 2)))
    vectors = ws.WordVectors(vocabulary, model.input.weight.detach().numpy())
    assert {word[0] for word, _ in vectors.most_similar("a0", top=9)} == {"a"}


def test_cbow_ignores_the_empty_places():
    mean, total = FullSoftmax(4, 3), FullSoftmax(4, 3, combine="sum")
    context, expected = torch.tensor([[-1, 1, 2, -1]]), mean.input.weight[1:3].sum(0)
    torch.testing.assert_close(total.hidden(context)[0], expected)
    torch.testing.assert_close(mean.hidden(context)[0], expected / 2)


@pytest.mark.parametrize("direct", [False, True])
def test_the_nnlm_learns_and_gives_distributions(direct):
    model = ws.NNLM(**SMALL, direct=direct).fit(["我 喝 茶", "你 吃 饭"] * 5)
    assert (model.network_.W is not None) == direct
    assert [model.predict(context, top=1)[0][0] for context in ("我 喝", "你 吃")] == ["茶", "饭"]
    for context in ([], ["奶"], ["我"] * 9):
        assert model.distribution(context).sum() == pytest.approx(1)
    one_by_one = [model.prob("我"), model.prob("奶", "我"), model.prob("</s>", "我 奶")]
    assert np.exp(model.log_probs(["我 奶"])) == pytest.approx(one_by_one, rel=1e-4)
    assert sorted(model.vectors_) == sorted("我喝茶你吃饭")
    np.testing.assert_array_equal(
        model.vectors_["茶"], model.network_.C[model.vocabulary_["茶"]].detach()
    )


def test_weight_decay_shrinks_matrices_and_spares_biases():
    model = ws.NNLM(**SMALL, weight_decay=100, learning_rate=0.05).fit(["a a a a a a a b"] * 4)
    assert model.network_.U.abs().max() < 0.01
    assert model.prob("a", "b") == pytest.approx(7 / 9, abs=0.02)


def test_fitting_leaves_torchs_global_seed_alone():
    before = torch.get_rng_state()
    ws.NNLM(**SMALL, epochs=1).fit(["green tea"])
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("device", ["toaster", "cuda:99"])
def test_a_missing_device_is_named(device):
    with pytest.raises(ValueError, match=rf"device='{device}' cannot be used.*device='cpu'"):
        ws.NNLM(device=device).fit(["green tea"])
