import os

import pytest

from coursekit.book.practice.fetching import NoRuntimeError
from coursekit.book.practice.runtime import load_runtime


@pytest.fixture(scope="session")
def runtime():
    try:
        return load_runtime()
    except NoRuntimeError as error:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))
