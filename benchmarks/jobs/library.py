"""Scripts that use the library, each beside the one that people would write without it."""

from jobs.job import Job

WS = "import wordspace as ws\n"
TFIDF = "from sklearn.feature_extraction.text import TfidfVectorizer\n"
BM25S = """
import bm25s
def cut(texts, **options):
    return bm25s.tokenize(texts, stopwords=None, show_progress=False, **options)
def indexed(texts):
    index = bm25s.BM25(k1=1.2)
    index.index(cut(texts), show_progress=False)
    return index
def search(index, queries):
    return index.retrieve(cut(queries, return_ids=False), k=10, show_progress=False)
"""
GENSIM = "from gensim.models import FastText, KeyedVectors, Word2Vec\n"
# gensim's defaults, for both sides. `corpus_file` is its fastest way to read.
SETTINGS = "window=5, sample=1e-3, min_count=5, epochs=5"


def training(name: str, ours: str, peer: str, empty: str = "") -> Job:
    model = f"ws.{ours}{SETTINGS}, threads=2, tokenizer=str.split)"
    return Job(
        name,
        f"{WS}timed({model}.fit, lines('tokens.txt'))",
        "gensim",
        f"{GENSIM}timed({peer}, corpus_file='tokens.txt', workers=2, {SETTINGS})",
        empty=empty,
    )


JOBS = [
    Job(
        "TF-IDF of 20,000 reviews",
        f"{WS}timed(ws.TfIdf().fit_transform, lines('reviews-20000.txt'))",
        "scikit-learn",
        f"{TFIDF}timed(TfidfVectorizer().fit_transform, lines('reviews-20000.txt'))",
    ),
    Job(
        "TF-IDF of 10,000 Chinese reviews",
        f"{WS}timed(ws.TfIdf().fit_transform, lines('chinese.txt'))",
        "jieba, scikit-learn",
        f"""{TFIDF}import jieba
jieba.setLogLevel("ERROR")
timed(TfidfVectorizer(analyzer=jieba.lcut).fit_transform, lines('chinese.txt'))""",
    ),
    Job(
        "BM25 index of 20,000 reviews",
        f"{WS}timed(ws.BM25().fit, lines('reviews-20000.txt'))",
        "bm25s",
        f"{BM25S}timed(indexed, lines('reviews-20000.txt'))",
    ),
    Job(
        "5,000 BM25 searches of 5,000 reviews, one by one",
        f"""{WS}index = ws.BM25().fit(lines('reviews-5000.txt'))
for query in lines('queries.txt'): timed(index.search, query)""",
        "bm25s",
        f"""{BM25S}index = indexed(lines('reviews-5000.txt'))
for query in lines('queries.txt'): timed(search, index, [query])""",
    ),
    Job(
        "5,000 BM25 searches of 20,000 reviews, 500 a call",
        f"""{WS}index, queries = ws.BM25().fit(lines('reviews-20000.txt')), lines('queries.txt')
for n in range(0, 5000, 500): timed(index.search_many, queries[n : n + 500])""",
        "bm25s",
        f"""{BM25S}index, queries = indexed(lines('reviews-20000.txt')), lines('queries.txt')
for n in range(0, 5000, 500): timed(search, index, queries[n : n + 500])""",
    ),
    Job(
        "LSA of 5,000 reviews",
        f"{WS}timed(ws.LSA().fit_transform, lines('reviews-5000.txt'))",
        "scikit-learn",
        f"""{TFIDF}from sklearn.decomposition import TruncatedSVD
from sklearn.pipeline import make_pipeline
model = make_pipeline(TfidfVectorizer(), TruncatedSVD(100))
timed(model.fit_transform, lines('reviews-5000.txt'))""",
    ),
    training("Skip-gram on a million tokens", "Word2Vec(", "Word2Vec, sg=1"),
    training("CBOW on a million tokens", "Word2Vec('cbow', ", "Word2Vec, sg=0"),
    training("The same, newly installed", "Word2Vec('cbow', ", "Word2Vec, sg=0", "NUMBA_CACHE_DIR"),
    training("fastText on a million tokens", "FastText(", "FastText, sg=1"),
    Job(
        "Load 200,000 vectors, and ask for neighbours 200 times",
        f"""{WS}vectors = ws.WordVectors.load('vectors-200000.bin')
for word in vectors.words[:200]: timed(vectors.most_similar, word)""",
        "gensim",
        f"""{GENSIM}vectors = KeyedVectors.load_word2vec_format('vectors-200000.bin', binary=True)
for word in vectors.index_to_key[:200]: timed(vectors.most_similar, word)""",
    ),
    Job(
        "Learn 8,000 subwords from 5,000 reviews",
        f"{WS}timed(ws.BPE(8000).fit, lines('reviews-5000.txt'))",
        "tokenizers",
        """from tokenizers import ByteLevelBPETokenizer
learn = ByteLevelBPETokenizer().train_from_iterator
timed(learn, lines('reviews-5000.txt'), 8000, show_progress=False)""",
    ),
]
