"""Scoring representations. A score on words always comes with its coverage."""

import lazy_loader

# Scoring words need not wait for scikit-learn and pandas, which only some of these names use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
