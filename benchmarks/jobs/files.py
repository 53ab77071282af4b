"""python -m jobs.files FOLDER [MODEL...]: write the input files, and name the models at hand."""

import csv
import sys
from pathlib import Path

import numpy as np
from calls import inputs

import wordspace as ws
from wordspace.datasets.optional import is_here


def write(folder: Path) -> None:
    reviews, rng = ws.datasets.reviews("en"), np.random.default_rng(0)
    texts = [" ".join(text.split()) for text in reviews.texts]
    # Runs of 2 to 8 words of other reviews, so common words come as often as people write them.
    queries = [text.split()[3:][: rng.integers(2, 9)] for text in texts[-5_000:]]
    template = max(texts[:50], key=len).split()[:150]
    files = {
        **{f"reviews-{n}.txt": texts[:n] for n in (10, 200, 1_000, 5_000, 20_000)},
        "changed-200.txt": texts[10:210],
        "queries.txt": [" ".join(words) for words in queries if words],
        "chinese.txt": [" ".join(text.split()) for text in inputs.reviews(10_000, "zh")],
        "tokens.txt": [" ".join(tokens) for tokens in inputs.corpus(1_000_000)],
        "copies.txt": [" ".join(w for w in template if rng.random() > 0.03) for _ in range(4_000)],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    with (folder / "labelled.csv").open("w", encoding="utf-8", newline="") as file:
        rows = zip(texts[:1_000], reviews.labels, strict=False)
        csv.writer(file).writerows([("text", "label"), *rows])
    np.save(folder / "rows.npy", rng.standard_normal((200, 384), np.float32))  # a script's cache
    for size in (15_000, 200_000):
        inputs.vectors(size).save(folder / f"vectors-{size}.bin")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
    for name in filter(is_here, sys.argv[2:]):
        from sentence_transformers import SentenceTransformer

        SentenceTransformer(name)  # the script's own downloads are off the clock
        print(name)
