import re
from collections import Counter

import corpora
from build_hook.edition import mended


def test_split_words_are_mended_by_the_editions_own_evidence():
    text = "Who m eets hi s c rystals? Fa rewell, a way to go; I a m in a bout."
    uses = Counter(
        re.findall(r"\w+", text.lower() + " who whom meets his farewell away am about" * 3)
    )
    uses.update(["am", "way", "bout", "go", "to", "in", "i"])
    assert mended(text, uses, {"crystals"}) == (
        "Who meets his crystals? Farewell, a way to go; I am in a bout."
    )


def test_the_catalog_has_them_mended():
    text = "\n".join(corpora.load("shakespeare"))
    assert "Is not that he that lies upon the ground?" in text
    assert "no longer an archer: his glory" in text
    assert not re.search(r" [bfghjkpqvwxz] [a-z]", text)
