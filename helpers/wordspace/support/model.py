"""The base of our models: what scikit-learn asks of an estimator, without importing it.

Importing scikit-learn takes longer than searching 5,000 documents, from the file to the hits.
"""

import inspect
import reprlib
from typing import Any, Self


class Model:
    """A model's settings are its constructor's parameters, kept under the same names."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings. With `deep`, also those of a model among them, as in `tokenizer__size`."""
        settings = {name: getattr(self, name) for name in sorted(self._defaults())}
        for name, value in list(settings.items()):
            if deep and hasattr(value, "get_params") and not isinstance(value, type):
                settings |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return settings

    def set_params(self, **settings: Any) -> Self:
        """Change `settings`, named as `get_params` names them. They count from the next `fit`."""
        for key in sorted(settings):  # a new tokenizer comes before its own settings
            name, _, inner = key.partition("__")
            if name not in self._defaults():
                raise ValueError(
                    f"{type(self).__name__} has no setting {name!r}. "
                    f"It has {', '.join(self._defaults())}."
                )
            if inner:
                getattr(self, name).set_params(**{inner: settings[key]})
            else:
                setattr(self, name, settings[key])
        return self

    def __repr__(self) -> str:
        """As a call of the constructor, with the settings that are not the defaults."""
        defaults = self._defaults()
        changed = (
            f"{name}={reprlib.repr(value) if isinstance(value, list | set) else repr(value)}"
            for name, value in self.get_params(deep=False).items()
            if repr(value) != repr(defaults[name])
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.base import BaseEstimator  # only scikit-learn calls this

        return BaseEstimator().__sklearn_tags__()

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: p.default for name, p in inspect.signature(cls).parameters.items()}
