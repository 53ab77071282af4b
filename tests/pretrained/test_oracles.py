"""The same numbers as the libraries of the models' publishers, which are slow to import."""

import numpy as np
import pytest
import torch

import wordspace as ws
from wordspace.datasets.pretrained import ENCODER_FILES, model_file

pytestmark = pytest.mark.slow

TEXTS = [
    "The bank raised its rates.",
    "The bank raised its interest rates.",
    "  Café NAÏVE\tunbelievably\n",
    "苹果发布了新手机 😀 and we sat on the bank of the river to read about it for an hour or so.",
    "tea " * 100,
    "tea " * 98,
]


@pytest.fixture(params=["english", "multilingual"])
def path(request, need_model):
    name = request.getfixturevalue(request.param)
    need_model(name, "tokenizer_config.json", "special_tokens_map.json")
    return str(model_file(name, "config.json").parent)


def test_every_hidden_state_is_that_of_transformers(path):
    from transformers import AutoModel, AutoTokenizer

    ours, theirs = ws.Bert.load(path), AutoModel.from_pretrained(path)
    tokenizer = AutoTokenizer.from_pretrained(path)
    for text in TEXTS[2:5]:
        with torch.no_grad():
            states = theirs(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        np.testing.assert_allclose(ours.states(text), torch.cat(states.hidden_states), 0, 1e-4)


def test_embeddings_are_those_of_sentence_transformers(path):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(path, device="cpu").encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(ws.SentenceEncoder(path).transform(TEXTS), theirs, 0, 1e-4)


def test_a_folder_that_sentence_transformers_saved(folder, tmp_path):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(str(folder), device="cpu")
    theirs.max_seq_length = 200
    theirs.save(str(tmp_path / "saved"), create_model_card=False)
    ours = ws.SentenceEncoder(tmp_path / "saved")
    np.testing.assert_allclose(ours.transform(TEXTS), theirs.encode(TEXTS), 0, 1e-4)
    assert len(ours.fit(["tea " * 198, "tea " * 199]).windows_) == 3


def test_xquad(english, need):
    """A fifth of the questions, against their own paragraphs."""
    need("xquad_en")
    paragraphs, questions, relevant = ws.datasets.xquad("en")
    asked = sum(position < 40 for position in relevant)
    hybrid = ws.Hybrid(dense=ws.SentenceEncoder(english)).fit(paragraphs[:40])
    both, keywords, dense = (
        ws.evaluate.retrieval(model.search_many(questions[:asked]), relevant[:asked]).mrr
        for model in (hybrid, hybrid.keywords_, hybrid.dense_)
    )
    assert both > max(keywords, dense) and dense > 0.88


USAGE = "config_sentence_transformers.json"
FIRST_TOKEN = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}


def assert_alike(ours, theirs):
    documents = theirs.encode_document(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(ours.transform(TEXTS), documents, 0, 1e-4)
    queries = theirs.encode_query(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(ours.transform_queries(TEXTS), queries, 0, 1e-4)
    np.testing.assert_allclose(ours.fit(TEXTS).scores(TEXTS[0]), documents @ queries[0], 0, 1e-4)


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("1_Pooling/config.json", FIRST_TOKEN),
        (USAGE, {"prompts": {"query": "Find this: ", "document": "un"}}),
        (USAGE, {"truncate_dim": 64}),
        ("tokenizer_config.json", {"do_lower_case": False, "tokenize_chinese_chars": False}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*does not know")
def test_a_models_own_settings_are_followed(folder, change, tmp_path, name, more):
    from sentence_transformers import SentenceTransformer

    change(name, more)
    theirs = SentenceTransformer(str(folder), device="cpu")
    assert_alike(ws.SentenceEncoder(folder), theirs)
    theirs.save(str(tmp_path / "saved"), create_model_card=False)
    assert_alike(ws.SentenceEncoder(tmp_path / "saved"), theirs)


def test_prompts_with_a_tokenizer_that_marks_spaces(multilingual, need_model):
    from sentence_transformers import SentenceTransformer

    [file] = need_model(multilingual, "tokenizer_config.json")
    theirs = SentenceTransformer(str(file.parent), prompts={"query": "q: ", "document": "文："})
    assert_alike(ws.SentenceEncoder(query_prompt="q: ", document_prompt="文："), theirs)


def test_e5_under_any_name(need_model, tmp_path):
    from sentence_transformers import SentenceTransformer

    name, prompts = "intfloat/e5-small-v2", {"query": "query: ", "document": "passage: "}
    files = [file for file in ENCODER_FILES if file != USAGE]
    config, *_ = need_model(name, *files, "tokenizer_config.json")
    theirs = SentenceTransformer(str(config.parent), device="cpu")
    theirs.save(str(tmp_path / "mine"), create_model_card=False)
    theirs.prompts = prompts
    for model in (name, tmp_path / "mine"):
        with pytest.raises(ValueError, match="is an E5 model"):
            ws.SentenceEncoder(model).transform(TEXTS)
        ours = ws.SentenceEncoder(model, query_prompt="query: ", document_prompt="passage: ")
        assert_alike(ours, theirs)


def test_hybrid_takes_a_sentence_transformer_with_its_prompts(folder):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(str(folder), device="cpu", prompts={"query": "Find: "})
    ours = ws.SentenceEncoder(folder, query_prompt="Find: ")
    first, second = (ws.Hybrid(dense=d).fit([*TEXTS, ""]).scores("a loan") for d in (ours, theirs))
    np.testing.assert_allclose(first, second, 0, 1e-3)
