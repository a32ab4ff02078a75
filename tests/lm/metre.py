"""Checks metre and rhyme by brute force, from the dictionary's file. It shares no code with lm."""

import re
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

DICTIONARY = Path(__file__).parents[2] / "lm" / "verse" / "data" / "cmudict.dict"
ONE_SYLLABLE = ["o'er", "e'er", "e'en", "ta'en", "i'", "o'", "'twere", "'twill", "thou'rt", "dost"]
MAY_CONTRACT = ["heaven", "heavens", "even", "given", "power", "powers", "flower", "flowers"]


@cache
def dictionary():
    found = defaultdict(list)
    for line in DICTIONARY.read_text(encoding="utf-8").splitlines():
        word, *phones = line.split("#")[0].split()
        found[word.split("(")[0]].append(phones)
    return dict(found)


def words(line):
    return re.findall(r"'?[a-z]+(?:'[a-z]+)*'?", line.lower())


def sayings(word):
    listed = dictionary()
    for spelling in (word, word.strip("'"), word.replace("our", "or"), word.replace("'d", "ed")):
        if spelling in listed:
            return listed[spelling]
    if stem := re.fullmatch(r"(.+?)('d|'st|'t|'s|st)", word):
        added = {"'d": ["D"], "'t": ["T"], "'s": ["Z"]}.get(stem[2], ["S", "T"])
        return [p + added for s in (stem[1], stem[1] + "e") for p in listed.get(s, [])]
    return []


def patterns(word):
    found = {"".join(p[-1] for p in phones if p[-1].isdigit()) for phones in sayings(word)}
    if stem := re.fullmatch(r"(.+)(est|eth)", word):
        found |= {
            p + end for s in (stem[1], stem[1] + "e") for p in patterns(s) for end in ("", "0")
        }
    return found | ({"1"} if word in ONE_SYLLABLE + MAY_CONTRACT else set())


def scans(line):
    """Ten syllables, with the main stress of every longer word on an even one."""
    for reading in product(*map(patterns, words(line))):
        marks = "".join(pattern if len(pattern) > 1 else "?" for pattern in reading)
        if len(marks) == 10 and "1" not in marks[::2] and marks[-1] != "0":
            return True
    return False


def rhyme(first, second):
    """Whether two lines end in different words that sound alike from the last stress on."""

    def endings(word):
        spoken = (re.fullmatch(r"(.*)\b(\w+)[12](.*)", " ".join(p)) for p in sayings(word))
        return {(tuple(m[1].split()[-1:]), m[2] + m[3]) for m in spoken if m}

    ours, theirs = (endings(words(line)[-1]) for line in (first, second))
    return any(a[1] == b[1] and a[0] != b[0] for a in ours for b in theirs)


def sonnet_rhymes(lines):
    pairs = [(start + at, start + at + 2) for start in (0, 4, 8) for at in (0, 1)] + [(12, 13)]
    return [rhyme(lines[a], lines[b]) for a, b in pairs]
