"""Pictures to play with, in a notebook, in the book or on a slide. None needs a kernel."""

from wordspace.display.explorables.atlas import atlas as atlas
from wordspace.display.explorables.attention import attention as attention
from wordspace.display.explorables.huffman import huffman as huffman
from wordspace.display.explorables.merges import merges as merges
from wordspace.display.explorables.next_word import next_word as next_word
from wordspace.display.explorables.ranking import neighbours as neighbours
from wordspace.display.explorables.ranking import ranking as ranking
from wordspace.display.explorables.training import training as training
from wordspace.display.explorables.typed import classifier as classifier
from wordspace.display.explorables.typed import search as search
from wordspace.display.explorables.vectors import vectors as vectors
