import re
from collections import Counter

import wordspace as ws


def test_everyday_has_ten_topics_of_equal_size():
    sizes = Counter(ws.datasets.everyday().labels)
    assert len(sizes) == 10
    assert len(set(sizes.values())) == 1


def test_everyday_paragraphs_are_chinese_and_share_no_sentence():
    texts = ws.datasets.everyday().texts
    assert all(re.fullmatch("[\u4e00-\u9fff，。、：；？！]{120,240}", text) for text in texts)
    sentences = [sentence for text in texts for sentence in re.findall("[^。？！]+", text)]
    assert len(set(sentences)) == len(sentences)
