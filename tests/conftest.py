import sys

import matplotlib
import numpy as np
import pytest
from hypothesis import settings

import wordspace as ws
from coursekit.install.packages import LAST_GENSIM_PYTHON
from wordspace.datasets.pretrained import model_file
from wordspace.datasets.store import DataError

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--in-browser",
        default="zh/02_*",
        metavar="PATTERN",
        help="the notebooks that test_lab_in_browser.py runs, such as 05_* or * or zh/*",
    )


@pytest.fixture(scope="session")
def two_topics():
    """Sentences that draw all their words from one of two disjoint sets, a0..a9 or b0..b9."""
    rng = np.random.default_rng(0)
    return [[f"{'ab'[n % 2]}{i}" for i in rng.integers(10, size=8)] for n in range(400)]


@pytest.fixture(scope="session")
def gensim():
    """The peer that many results are compared with."""
    if sys.version_info[:2] > LAST_GENSIM_PYTHON:
        pytest.skip("gensim has no build for this Python")
    import gensim.test.utils

    return gensim


@pytest.fixture
def need():
    """Skip a test whose optional data set is not in the cache."""

    def check(*names):
        if missing := [name for name in names if not ws.datasets.is_available(name)]:
            pytest.skip(f"{', '.join(missing)} not downloaded; see docs/data.md")

    return check


@pytest.fixture(scope="session")
def need_model():
    """The paths of a pretrained model's files. Skips the test where they cannot be had."""

    def fetch(model, *filenames):
        try:
            return [model_file(model, filename) for filename in filenames]
        except DataError as error:
            pytest.skip(str(error))

    return fetch
