import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import wordspace as ws
from coursekit.cli.app import app
from wordspace.cli.errors import run
from wordspace.datasets.store import DataError
from wordspace.pretrained import subwords
from wordspace.pretrained.runner import runner_of
from wordspace.text.named import Named

DOCUMENTS = ["The doctor treats her patients.", "", "A striker scored twice.", "Shares fell."]


@pytest.fixture(params=["dense", "static", "hybrid"])
def model(request, english):
    dense = ws.SentenceEncoder(english)
    return {"dense": dense, "static": ws.StaticEncoder(english), "hybrid": ws.Hybrid(dense=dense)}[
        request.param
    ]


def test_search_needs_no_shared_word_and_never_finds_an_empty_text(model):
    fitted = pickle.loads(pickle.dumps(clone(model).fit(iter(DOCUMENTS))))
    physician, football, nothing = fitted.search_many(iter(["physician", ["football"], " "]))
    assert (physician[0][0], football[0][0], nothing) == (0, 2, [])
    assert sorted(position for position, _ in physician) == [0, 2, 3]
    assert fitted.search("physician", top=1) == [(0, pytest.approx(physician[0][1], abs=1e-4))]
    assert fitted.search_many([]) == []
    assert len(pickle.dumps(fitted)) < 500_000


def test_bad_input_is_explained(model):
    with pytest.raises(NotFittedError):
        model.search("tea")
    for empty in ([], ["", " "]):
        with pytest.raises(ValueError, match="corpus is empty"):
            model.fit(empty)
    with pytest.raises(TypeError, match="not one str"):
        model.fit("green tea")
    with pytest.raises(TypeError, match="Remove missing values"):
        model.fit(["tea", None])
    with pytest.raises(ValueError, match="use search_many"):
        model.fit(DOCUMENTS).search(["green tea", "hot tea"])


def test_the_end_of_a_long_document_is_found(english):
    filler = "The committee met again to discuss the budget. " * 30
    documents = [filler, filler + "Penguins huddle on the Antarctic ice to keep warm. " * 12]
    encoder = ws.SentenceEncoder(english)
    rows = encoder.fit_transform(documents)
    [(best, cosine), (_, other)] = encoder.search("How do penguins stay warm?")
    assert best == 1 and cosine > other + 0.2
    assert rows[0] @ rows[1] < 0.99
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, 1e-5)


@pytest.mark.parametrize("length", [0, 254, 255, 444, 445, 10_001])
def test_windows_cover_every_token(length):
    windows = subwords.windows(np.arange(length), 254)
    assert set(np.concatenate(windows)) == set(range(length))
    assert {len(window) for window in windows} == {min(length, 254)}


def test_a_row_does_not_depend_on_its_batch(english):
    encoder, texts = ws.SentenceEncoder(english), ["tea " * 40, "milk " * 39, "half \ud83d"]
    alone = np.vstack([encoder.transform([text]) for text in texts])
    np.testing.assert_allclose(encoder.transform(texts), alone, atol=1e-5)


def test_distilled_words(english):
    vectors = ws.SentenceEncoder(english).distil(["doctor", "river", "physician"])
    assert vectors.most_similar("doctor")[0][0] == "physician"


@pytest.mark.slow
def test_the_default_reads_chinese_and_an_english_model_says_that_it_cannot(english, multilingual):
    assert ws.SentenceEncoder().fit(DOCUMENTS).search("医生给病人看病")[0][0] == 0
    with pytest.warns(UserWarning, match="does not know . of these . tokens"):
        ws.SentenceEncoder(english).transform(["医生给病人看病"])


def test_bert_refuses_a_text_past_its_positions(english):
    with pytest.raises(ValueError, match="602 tokens, and this model has 512"):
        ws.Bert.load(english).states("tea " * 600)


@pytest.mark.parametrize("method", ["dense", "hybrid"])
def test_the_search_command(method, folder, tmp_path, capsys):
    (tmp_path / "news.txt").write_text("\n".join(DOCUMENTS), encoding="utf-8")
    command = ["search", str(tmp_path / "news.txt"), "football", "--model", str(folder), "--json"]
    assert run(app, [*command, "--method", method]) == 0
    assert json.loads(capsys.readouterr().out)[0]["text"] == DOCUMENTS[2]
    assert run(app, command) == 1
    assert "--model is for --method dense" in capsys.readouterr().err


USAGE = "config_sentence_transformers.json"


@pytest.mark.parametrize(
    ("name", "more", "message"),
    [
        ("config.json", {"model_type": "mpnet"}, "architecture mpnet"),
        ("config.json", {"hidden_act": "relu"}, "hidden_act = relu"),
        ("config.json", {"position_embedding_type": "alibi"}, "alibi"),
        ("config.json", {"auto_map": {"AutoModel": "own.Model"}}, "code of its own"),
        ("1_Pooling/config.json", {"pooling_mode_cls_token": True}, "pools by cls_token and mean"),
        ("1_Pooling/config.json", {"pooling_mode": "max"}, "pools by max"),
        ("config.json", {"architectures": ["BertForSequenceClassification"]}, "cross-encoder"),
        ("sentence_bert_config.json", {"query_length": 8}, "sets query_length"),
        (USAGE, {"similarity_fn_name": "dot", "truncate_dim": 8}, "compares vectors by dot"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "steps .*Dense"),
    ],
)
def test_what_we_do_not_implement_is_refused_by_name(folder, change, name, more, message):
    change(name, more)
    with pytest.raises(ValueError, match=f"model .*{message}"):
        ws.SentenceEncoder(folder).fit(DOCUMENTS)


def test_a_plain_bert_and_a_prompt_that_is_not_pooled_are_refused(folder, change):
    change("1_Pooling/config.json", {"include_prompt": False})
    with pytest.raises(ValueError, match="leaves the prompt out"):
        ws.SentenceEncoder(folder, query_prompt="Find: ").fit(DOCUMENTS)
    (folder / "modules.json").unlink()
    with pytest.raises(ValueError, match="not a sentence encoder"):
        ws.SentenceEncoder(folder).fit(DOCUMENTS)


@pytest.mark.parametrize("clue", ["name", "card", "no settings"])
def test_prompts_that_are_not_declared_must_be_given(folder, clue):
    if clue == "name":
        folder = folder.rename(folder.with_name("e5-small-v2"))
    elif clue == "card":
        (folder / "README.md").write_bytes(b"---\nbase_model: intfloat/e5-base\n---")
    else:
        (folder / USAGE).unlink()
    with pytest.raises(ValueError, match='query_prompt="query: ", document_prompt="passage: "'):
        ws.SentenceEncoder(folder, query_prompt="query: ").fit(DOCUMENTS)
    given = ws.SentenceEncoder(folder, query_prompt="query: ", document_prompt="")
    assert given.fit(DOCUMENTS).search("physician")[0][0] == 0


def test_every_window_starts_with_the_prompt_and_an_empty_text_gets_none(english):
    cutter = runner_of(english).subwords
    [[prompt]] = cutter.cut(["passage:"])
    long, empty = cutter.cut(["tea " * 300, " "], "passage: ")
    assert [(len(window), *window[:2]) for window in long] == [(254, *prompt)] * 2
    assert [len(window) for window in empty] == [0]


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_missing_or_damaged_file_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(DataError, match=f"has no {name}"):
        ws.Bert.load(folder)
    (folder / name).write_bytes(b"version https://git-lfs")
    with pytest.raises(DataError, match=f"{name} cannot be read"):
        ws.Bert.load(folder)


def test_hits_carry_ids(model):
    names = ["clinic", "blank", "match", "market"]
    for fitted in (
        clone(model).fit(DOCUMENTS, ids=names),
        clone(model).fit(map(Named, names, DOCUMENTS)),
    ):
        rankings = fitted.search_many(["physician", "football"])
        assert ws.evaluate.retrieval(rankings, ["clinic", "match"]).mrr == 1


@pytest.mark.parametrize(("text", "query"), [("😍", "😡"), ("😍!", "😡!"), ("ᎣᏏᏲ ᏙᎯᏧ.", "ᏩᏙ ᎤᏍᏗ.")])
def test_unknown_signs_match_nothing(model, text, query):
    with pytest.warns(UserWarning, match="1 of the texts, such as .* match nothing"):
        model.fit([text, "green tea 😍"])
        assert model.search(query) == []
    assert [position for position, _ in model.search("tea")] == [1]


@pytest.mark.slow
def test_the_default_model_knows_emoji_and_no_cherokee(multilingual):
    encoder = ws.SentenceEncoder()
    love, anger = encoder.transform(["😍", "😡"])
    assert 0 < love @ anger < 0.99
    with pytest.warns(UserWarning, match="match nothing"):
        assert not encoder.transform(["ᎣᏏᏲ ᏙᎯᏧ.", "ᏩᏙ ᎤᏍᏗ."]).any()


def test_a_static_row_is_three_parts_embedding_to_one_part_output(english):
    bert = ws.Bert.load(english)

    def both(ids):
        with torch.no_grad():
            return bert.words[ids], bert(torch.tensor([[101, i, 102] for i in ids]))[:, 1]

    sample = both(np.linspace(0, len(bert.words) - 1, 256).astype(int).tolist())
    embedding, output = (
        (own[0] - many.mean(0)) / (many - many.mean(0)).std()
        for own, many in zip(both([bert.tokenizer.token_to_id("tea")]), sample, strict=True)
    )
    expected = torch.nn.functional.normalize(3 * embedding + output, dim=0)
    [row] = ws.StaticEncoder(english).fit(DOCUMENTS).transform(["tea"])
    np.testing.assert_allclose(row, expected, atol=1e-4)


def test_an_index_is_not_searched_with_another_model_than_made_it(folder, change):
    index = ws.SentenceEncoder(folder).fit(DOCUMENTS)
    change("config.json", {"num_hidden_layers": 5})
    with pytest.raises(ValueError, match=r"has changed .* Fit again"):
        index.search("physician")


FORKING = """
import multiprocessing, sys, torch, wordspace as ws
torch.set_num_threads(2)
def encode(text):
    return ws.SentenceEncoder(sys.argv[1]).transform([text * 100])
here = encode("tea ")
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert abs(pool.apply_async(encode, ["tea "]).get(60) - here).max() < 1e-5
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_a_forked_worker_can_encode(english):
    environment = os.environ | {"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", FORKING, english], check=True, env=environment)


def test_a_corpus_of_only_unknown_signs_matches_nothing(english):
    with pytest.warns(UserWarning, match="match nothing"):
        assert ws.SentenceEncoder(english).fit(["😍"]).search("😡") == []
