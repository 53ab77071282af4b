"""The commands, each beside the short script that one would write instead."""

from jobs.job import Job
from jobs.library import BM25S, GENSIM, TFIDF

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
QUERY = "a film about the sea"
ROWS = f"""{TFIDF}model = TfidfVectorizer(sublinear_tf=True)
rows = model.fit_transform(lines('{{}}'))
"""
SIMILAR = f"""{ROWS}from sklearn.neighbors import NearestNeighbors
print(NearestNeighbors(radius=0.2, metric="cosine").fit(rows).radius_neighbors())"""
VECTORS = f"{GENSIM}vectors = KeyedVectors.load_word2vec_format('vectors-{{}}.bin', binary=True)\n"
DENSE = f"""import numpy as np
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("{ENCODER}", device="cpu", local_files_only=True)
def encode(texts):
    return model.encode(texts, normalize_embeddings=True)
"""
# A script that is run twice would keep its vectors in a file.
SAVED = "np.load('rows.npy')"
RANK = f"print((rows @ encode('{QUERY}')).argsort()[:-11:-1])"


def search(file: str, method: str) -> list[str]:
    return ["search", file, QUERY, f"--method={method}"]


def by_meaning(name: str, ours: list[str], script: str, again: bool) -> Job:
    first = search("reviews-200.txt", "dense") if again else ""
    return Job(
        name,
        ours,
        "sentence-transformers",
        DENSE + script,
        ENCODER,
        "WORDSPACE_VECTOR_CACHE",
        first,
    )


JOBS = [
    *(
        Job(
            f"`search` in {size:,} reviews",
            search(f"reviews-{size}.txt", "bm25"),
            "bm25s",
            f"{BM25S}print(search(indexed(lines('reviews-{size}.txt')), ['{QUERY}']))",
        )
        for size in (10, 5_000)
    ),
    Job(
        "`keywords` of 5,000 reviews",
        ["keywords", "reviews-5000.txt"],
        "scikit-learn",
        f"""{ROWS.format("reviews-5000.txt")}words = model.get_feature_names_out()
for start, end in zip(rows.indptr, rows.indptr[1:]):
    print(*words[rows.indices[start:end][rows.data[start:end].argsort()[:-11:-1]]])""",
    ),
    Job(
        "`similar` in 5,000 reviews",
        ["similar", "reviews-5000.txt"],
        "scikit-learn",
        SIMILAR.format("reviews-5000.txt"),
    ),
    Job(
        "`similar` in 4,000 near-copies",
        ["similar", "copies.txt"],
        "scikit-learn",
        SIMILAR.format("copies.txt"),
    ),
    Job(
        "`perplexity` of an add-one trigram model of 1,000 reviews",
        ["perplexity", "reviews-1000.txt", "reviews-10.txt", "--smoothing=add_k"],
        "nltk",
        """from nltk import trigrams, wordpunct_tokenize
from nltk.lm import Laplace
from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline
def read(name):
    return [wordpunct_tokenize(line.lower()) for line in lines(name)]
model = Laplace(3)
model.fit(*padded_everygram_pipeline(3, read('reviews-1000.txt')))
test = [gram for line in read('reviews-10.txt') for gram in trigrams(pad_both_ends(line, 3))]
print(model.perplexity(test))""",
    ),
    Job(
        "`train` on 5,000 reviews, with gensim's settings",
        [
            *("train", "reviews-5000.txt", "-o", "ours.bin", "--threads=2"),
            *("--epochs=5", "--window=5", "--sample=1e-3", "--min-count=5"),
        ],
        "gensim",
        f"""{GENSIM}from gensim.utils import simple_preprocess
model = Word2Vec(list(map(simple_preprocess, lines('reviews-5000.txt'))), sg=1, workers=2)
model.wv.save_word2vec_format('theirs.bin', binary=True)""",
    ),
    Job(
        "`neighbours` among 200,000 words",
        ["neighbours", "vectors-200000.bin", "film"],
        "gensim",
        f"{VECTORS.format(200_000)}print(vectors.most_similar('film'))",
    ),
    Job(
        "`evaluate` 15,000 words on three sets",
        ["evaluate", "vectors-15000.bin", "--set=wordsim353", "--set=simlex999", "--set=google"],
        "gensim",
        f"""{VECTORS.format(15_000)}from gensim.test.utils import datapath
for name in ("wordsim353.tsv", "simlex999.txt"):
    print(vectors.evaluate_word_pairs(datapath(name)))
print(vectors.evaluate_word_analogies(datapath("questions-words.txt"))[0])""",
    ),
    Job(
        "`compare` four methods on 1,000 reviews",
        [
            "compare",
            "labelled.csv",
            *(f"--method={m}" for m in ("counts", "tfidf", "bigrams", "lsa")),
        ],
        "scikit-learn",
        f"""{TFIDF}import pandas as pd
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
import warnings
warnings.simplefilter('ignore', FutureWarning)
table = pd.read_csv('labelled.csv')
for steps in (
    [CountVectorizer()],
    [TfidfVectorizer(sublinear_tf=True)],
    [TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2))],
    [TfidfVectorizer(), TruncatedSVD(100)],
):
    classifier = LogisticRegressionCV(Cs=[1, 10, 100, 1000], cv=4, solver='newton-cg')
    print(cross_val_score(make_pipeline(*steps, classifier), table.text, table.label).mean())""",
        new=True,
    ),
    by_meaning(
        "`search --method dense` in 200 reviews",
        search("reviews-200.txt", "dense"),
        f"rows = encode(lines('reviews-200.txt'))\nnp.save('rows.npy', rows)\n{RANK}",
        again=False,
    ),
    by_meaning(
        "The same search again", search("reviews-200.txt", "dense"), f"rows = {SAVED}\n{RANK}", True
    ),
    by_meaning(
        "Again, as `--method hybrid`, after ten reviews have changed",
        search("changed-200.txt", "hybrid"),
        f"""{BM25S}texts = lines('changed-200.txt')
rows = np.vstack([{SAVED}[10:], encode(texts[-10:])])
words = indexed(texts).get_scores(cut('{QUERY}', return_ids=False)[0])
print(sum(s / s.std() for s in (words, rows @ encode('{QUERY}'))).argsort()[:-11:-1])""",
        again=True,
    ),
]
