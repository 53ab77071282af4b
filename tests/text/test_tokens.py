import os
import pickle
import random
import re
import subprocess
import sys
import unicodedata
import warnings

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

import wordspace as ws
from wordspace.text import tokens as tokens_module
from wordspace.text.chinese import LATIN_WORDS, MIXED_WORDS
from wordspace.text.cuts import best_cut, jieba_dictionary
from wordspace.text.spelling import prepare
from wordspace.text.words import alphabetic_words, split_words


@pytest.fixture(scope="module")
def jieba():
    with warnings.catch_warnings(action="ignore"):  # its source has invalid escapes
        from jieba import Tokenizer

    segmenter = Tokenizer()  # its initialize() would write a cache file that all accounts share
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("我 喝 茶", "我 喝 茶"),
        ("我爱喝绿茶，你呢", "我 爱喝 绿茶 你 呢"),
        ("我爱喝 green tea！", "我 爱喝 green tea"),
        ("用GPU训练", "用 gpu 训练"),
        ("café ＧＰＵ\u3000绿茶\r\n", "café gpu 绿茶"),
        (unicodedata.normalize("NFD", "café ＧＰＵ\u3000绿茶\r\n"), "café gpu 绿茶"),
        ("\ufeffDon’t co\u00adoperate, 'Bob'", "don't cooperate bob"),
        ("Pay 1,000 or 3.14. Not 1,2", "pay 1,000 or 3.14 not 1 2"),
        ("zero\u200bwidth snake_case", "zero width snake case"),
        ("हिन्दी Привет", "हिन्दी привет"),
        ("Apple™ 1½", "apple tm 1 1 2"),
        (" \t，。!", ""),
        ("我会C++和C#，也穿T恤", "我会 c++ 和 c# 也 穿 t恤"),
        ("AT&T's C++11, abc# or C+", "at t's c++ 11 abc or c"),
        ("维生素E化妆品，买U盘", "维生素 e 化妆品 买 u盘"),
        ("价格100，200，300元", "价格 100 200 300 元"),
        ("2019,500 or 12,500", "2019 500 or 12,500"),
        ("①5个苹果", "1 5 个 苹果"),
        ("①Python②Java❸Go Ⅳrust", "1 python 2 java ❸ go iv rust"),
        ("10⁶ 10²³ Smith² H₂O 101₂ ⒈5 9㎡3", "10 6 10 23 smith 2 h2o 101 2 1 5 9 m2 3"),
        ("我們在臺灣學習", "我們 在 臺灣 學習"),
        ("“quoted”—dash 😀\u0301 茶\u0301 \ud800x", "quoted dash 茶 x"),
    ],
)
def test_words(text, tokens):
    assert ws.tokenize(text) == tokens.split()


def test_characters():
    assert ws.tokenize("绿茶, Ｔea", unit="char") == ["绿", "茶", "t", "e", "a"]


@given(st.text(alphabet="绿茶我爱aB1é .，\u3000\r\n"))
def test_no_letter_is_lost_and_no_space_is_kept(text):
    tokens = ws.tokenize(text)
    assert all(token.split() == [token] for token in tokens)
    assert "".join(tokens).replace(".", "").replace(",", "") == "".join(
        filter(str.isalnum, text.lower())
    )


def test_stop_words_are_normalised_as_text_is():
    assert ws.tokenize("The 绿茶", stop_words=["The"]) == ["绿茶"]
    assert ws.tokenize("gpu 绿茶", stop_words=["ＧＰＵ"]) == ["绿茶"]


def test_user_words_stay_whole_and_private():
    text = "我用C++和词向量分析T恤，买新GPU卡"
    tokens = ws.tokenize(text, user_words=["词向量", "c++", "T恤", "新gpu"])
    assert {"词向量", "c++", "t恤", "新gpu"} <= set(tokens)
    assert "词向量" not in ws.tokenize(text)


def test_a_user_word_does_not_split_a_longer_word():
    assert ws.tokenize("New York, new yorker", user_words=["new york"]) == [
        "new_york",
        "new",
        "yorker",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "词向量 10 n\n云原生\n",
        "\ufeff词向量\r\n\r\n 云原生 nz",
        "词向量\t10\tn\r云原生\u30005\r",
    ],
)
def test_dictionary_files_as_people_save_them(tmp_path, content):
    path = tmp_path / "words.txt"
    path.write_bytes(content.encode())
    assert ws.tokenize("云原生的词向量", user_words=path) == ["云原生", "的", "词向量"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_named(tmp_path, encoding):
    path = tmp_path / "stop.txt"
    path.write_text("我们\n的", encoding=encoding)
    with pytest.raises(ValueError, match=r"stop\.txt is not UTF-8.*Save it as UTF-8"):
        ws.Tokenizer(stop_words=path)


def test_a_zero_count_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("绿茶 0", encoding="utf-8")
    with pytest.raises(ValueError, match="count 0"):
        ws.Tokenizer(user_words=tmp_path / "words.txt")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ws.tokenize(["green tea"]), "one string"),
        (lambda: ws.tokenize("tea", unit="byte"), "unit must be one of"),
        (lambda: ws.tokenize("tea", stop_words="english"), "stop_words must be a list"),
        (lambda: ws.tokenize("tea", user_words=[3]), "user_words must be a list"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_a_fitted_model_that_tokenizes_can_be_pickled():
    tokenizer = ws.Tokenizer(stop_words=["的"], user_words=["词向量", "c++"])
    model = ws.TfIdf(tokenizer=tokenizer).fit(["我的词向量", "c++的绿茶"])
    copy = pickle.loads(pickle.dumps(model))
    assert [word for word, _ in copy.keywords("词向量的c++")] == ["c++", "词向量"]


def test_jieba_is_silent_and_uses_no_shared_cache_file(tmp_path):
    shared = tmp_path / "shared"
    (shared / "jieba.cache").mkdir(parents=True)  # as unusable as another account's file
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", "import wordspace as w; assert w.tokenize('绿茶')"],
        env=os.environ | dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(shared)),
        capture_output=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert [path.name for path in shared.iterdir()] == ["jieba.cache"]


def test_sentences():
    text = 'It is 3.5 m. "Is it?" Yes!\r\n\r\nA title\n\n他说：“好。”你呢?好'
    assert ws.split_sentences(text) == [
        "It is 3.5 m.",
        '"Is it?"',
        "Yes!",
        "A title",
        "他说：“好。”",
        "你呢?",
        "好",
    ]


def test_the_likeliest_cut_passes_over_a_longer_first_word():
    counts = jieba_dictionary()
    assert "研究生" in counts
    assert best_cut("研究生命的起源", counts) == ["研究", "生命", "的", "起源"]


def test_best_cut_is_what_jieba_does_without_its_hmm(jieba):
    for text in ws.datasets.toy("zh").texts:
        text = "".join(filter(str.isalpha, text))
        assert best_cut(text, jieba_dictionary()) == jieba.lcut(text, HMM=False)


def test_runs_of_chinese_are_cut_as_jieba_cuts_them(jieba):
    for text in ws.datasets.toy("zh").texts + ws.datasets.reviews("zh").texts[:200]:
        for run in re.findall("[\u4e00-\u9fa5]+", text):
            if run.encode("gb2312", "ignore").decode("gb2312") == run:
                assert ws.tokenize(run) == jieba.lcut(run)


def test_the_mixed_words_are_those_of_the_dictionary():
    mixed = {w.lower() for w in jieba_dictionary() if not re.fullmatch("[\u4e00-\u9fff]+", w)}
    assert mixed == {*LATIN_WORDS, *MIXED_WORDS}
    assert all(ws.tokenize(word.upper()) == [word] for word in mixed)


def test_other_users_of_jieba_change_nothing(jieba, monkeypatch):
    import rjieba
    from jieba import finalseg

    monkeypatch.setattr(finalseg, "Force_Split_Words", set())
    type(jieba).del_word(jieba, "杭研")  # this bans the word in every jieba object
    rjieba.add_word("易杭研大", 10**8, None)
    assert ws.tokenize("网易杭研大厦") == ["网易", "杭研", "大厦"]


@given(st.text("ab1230'.,_- é\n"))
def test_splitting_at_blanks_equals_matching_words(text):
    word = r"[^\W_]+(?:(?:'|(?<=\d)\.(?=\d)|(?<=\d)(?<!\d{4}),(?=\d{3}(?!\d)))[^\W_]+)*"
    assert ws.tokenize(text) == re.findall(word, text)


@pytest.mark.parametrize(
    ("words", "text", "tokens"),
    [
        (["Don", "GPT-4"], "don't GPT-4.5 GPT-4. Don", "don't gpt 4.5 gpt-4 don"),
        (["5 star", "t shirt"], "3.5 star, don't shirt, 5 star", "3.5 star don't shirt 5_star"),
        (["New York"], "New\nYork, new  york, new_york", "new_york new_york new_york"),
        (["new york", "new york times"], "new york timeshare", "new_york timeshare"),
        (["詞向量"], "我們用詞向量", "我們 用 詞向量"),
        (["卡尔·马克思"], "读卡尔·马克思", "读 卡尔·马克思"),
    ],
)
def test_a_user_word_is_matched_whole_or_not_at_all(words, text, tokens):
    assert ws.tokenize(text, user_words=words) == tokens.split()


def test_no_sentence_ends_inside_a_user_word():
    tokenizer = ws.Tokenizer(user_words=["Yahoo! News"])
    assert tokenizer.sentences("Ｉ read Yahoo! News. Wow! Yes") == [
        "Ｉ read Yahoo! News.",
        "Wow!",
        "Yes",
    ]


def test_a_dictionary_line_is_a_word_and_a_tag(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("Node.js nz\n卡拉OK n\nGPT-4 turbo\nVitamin C\n云原生,9,n", encoding="utf-8")
    tokens = ws.tokenize("Node.js 唱卡拉OK GPT-4 Turbo vitamin c 云原生", user_words=path)
    assert tokens == ["node.js", "唱", "卡拉ok", "gpt-4_turbo", "vitamin_c", "云原生"]


@pytest.mark.parametrize(
    "content",
    [
        "the,was,and,的",
        "the, was, and，的,\n",
        "the was and 的",
        "the was\nand 的\n",
        "the\twas;and、的",
        '"the"\n"was"\n\'and\'\n“的”',
        '"the" "was" "and" "的"',
        '["the", "was", "and", "\\u7684"]',
        '[\n "the",\n "was",\n "and",\n "的"\n]',
        "['the', 'was', 'and', '的']",
        "# tea words\nthe | an article, hot\nwas\nand\n的",
    ],
)
def test_stop_lists_as_people_save_them(tmp_path, content):
    (tmp_path / "stop.txt").write_text(content, encoding="utf-8")
    tokens = ws.tokenize("The tea was hot and 绿茶 的", stop_words=tmp_path / "stop.txt")
    assert tokens == ["tea", "hot", "绿茶"]


def test_a_stop_entry_is_cut_as_the_text_is():
    stops = ["e-mail", "of course", "U.S.", "the,was"]
    assert ws.tokenize("Of course the U.S. e-mail was of mail", stop_words=stops) == ["of", "mail"]
    with pytest.warns(UserWarning, match="such as '我们', can never match"):
        assert ws.tokenize("我们的", "char", stop_words=["我们", "的"]) == ["我", "们"]


def test_stems_spare_user_words_and_follow_stop_words():
    tokenizer = ws.Tokenizer(stop_words=["does"], user_words=["Windows"], stem="english")
    tokens = pickle.loads(pickle.dumps(tokenizer))("Does Windows stop running studies 绿茶")
    assert tokens == ["windows", "stop", "run", "studi", "绿茶"]
    with pytest.raises(ValueError, match=r"stem must be one of.*'english'"):
        ws.Tokenizer(stem="klingon")


def test_a_pile_of_accents_is_cut_short_before_it_is_sorted():
    [first, second] = ws.tokenize("a" + "\u0301\u200d\u0316" * 100_000 + " tea")
    assert (len(first), second) == (30, "tea")


@pytest.mark.parametrize(
    "marked",
    [
        "Add a fruit, e.g. a pear.| Lee et al. agree.",
        "加水果，e.g. a pear。|Lee et al. 同意。",
        "Mr. Li met J. K. Lee in St. Louis.| See Fig. 3.| I ate a fig.| No.",
        "The U.S. Army is in the U.S.| It has tea, etc.| So do I.| Bob too.",
        '"Is it?" she asked.| it is .| so it is',
        "1. Boil it.|\n2. Pour 3.| Wait.",
        '他说"好。"|我走了。|"再见!"|好',
        "我读了《你好吗？》这本书。",
        "真的？！|（对。）|好",
    ],
)
def test_where_sentences_end(marked):
    assert ws.split_sentences(marked.replace("|", "")) == [s.strip() for s in marked.split("|")]


def test_settling_characters_one_by_one_equals_the_full_rules():
    rng = random.Random(0)
    alone = [c for c in map(chr, range(128, 0x20000)) if alphabetic_words(c) is not None]
    assert set("éÉ’“—…½Ж😀") <= set(alone)
    common = [*"aP1'., _’", "000", "c+", "+", "at&"]
    for character in alone * 8:
        pieces = rng.choices([*common, *[character] * 4, *rng.choices(alone[:500], k=3)], k=8)
        text = "".join(pieces)
        assert ws.tokenize(text) == split_words(prepare(text), frozenset(), ()), ascii(text)


def test_remembered_stems_equal_stemming_each_token(monkeypatch):
    monkeypatch.setattr(tokens_module, "_MOST_STEMS", 50)
    stem = Stemmer.Stemmer("english").stemWord
    for stops in (["the", "running"], ["was"], []):
        tokenizer = ws.Tokenizer(stop_words=stops, stem="english")
        for text in ws.datasets.lee().background[:10]:
            assert tokenizer(text) == [stem(t) for t in ws.tokenize(text) if t not in stops]
