"""Two rules that score every word as the d in a : b :: c : d. All vectors have length 1."""

from wordspace.support.arrays import Floats
from wordspace.vectors.geometry import unit_rows


def cos_add(a: Floats, b: Floats, c: Floats, words: Floats) -> Floats:
    """3CosAdd: cos(d, b - a + c) for every row d of `words` (Mikolov et al. 2013)."""
    return unit_rows(b - a + c) @ words.T  # (V,), or (questions, V)


def cos_mul(a: Floats, b: Floats, c: Floats, words: Floats) -> Floats:
    """3CosMul: cos(d, b) cos(d, c) / (cos(d, a) + ε) (Levy and Goldberg 2014)."""
    return multiplied(a @ words.T, b @ words.T, c @ words.T)


def multiplied(cos_a: Floats, cos_b: Floats, cos_c: Floats) -> Floats:
    """3CosMul from the cosines, each first moved from [-1, 1] to [0, 1]. ε is 0.001."""
    a, b, c = ((1 + cos) / 2 for cos in (cos_a, cos_b, cos_c))
    return b * c / (a + 0.001)


ANALOGY_RULES = {"add": cos_add, "mul": cos_mul}
