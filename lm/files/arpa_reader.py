"""Reads an ARPA file into a trie."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from lm.arrays import Floats, Ints, bounds_of
from lm.errors import ModelFileError
from lm.files.arpa_lines import BadLine, Block, parse_entries, read_blocks, require
from lm.files.arpa_tokenizer import recognise
from lm.files.kinds import LOG10_OF_ZERO, PREAMBLE_LIMIT, UNPACKING_ERRORS, unpacked
from lm.fit import Fit
from lm.keytable import distinct
from lm.memory import require_memory
from lm.ngrams.backoff import Backoff, exp10
from lm.ngrams.trie import MAX_NODES, Trie, sort_level, unigram_keys
from lm.options import MAX_ORDER
from lm.parallel import map_shards
from lm.progress import Progress
from lm.text.codec import Codec
from lm.text.tokenizers import Tokenizer
from lm.text.vocabulary import END, FIRST_WORD, MARKERS, START, UNKNOWN, Vocabulary

_SIZE = re.compile(rb"ngram\s+(\d{1,9})\s*=\s*(\d{1,30})")
_PEAK_BYTES_AN_NGRAM = 50
_LOG10_OF_AN_UNLISTED_WORD = -100  # KenLM's, for a file with no <unk>
_MARKER_SPELLINGS = " ".join(["<UNK>", *MARKERS]).encode()
_LISTED_BEFORE = FIRST_WORD + 1  # <unk> among the listed words, with <UNK> just before it


def load_arpa(path: Path, tokenizer: Tokenizer | None, progress: Progress) -> Fit:
    """Without a tokenizer, the file's words tell which."""
    with unpacked(path) as stream:
        try:
            return _Reader(read_blocks(stream), progress).read(tokenizer)
        except (BadLine, *UNPACKING_ERRORS) as error:
            raise ModelFileError(f"{path} is not a valid ARPA file: {error}") from None


def _ids_of_listed(listed_ids: Ints) -> Ints:
    return np.maximum(listed_ids - _LISTED_BEFORE, UNKNOWN)


class _Reader:
    def __init__(self, blocks: Iterator[Block], progress: Progress) -> None:
        self._blocks = blocks
        self._progress = progress
        self._heading: str | None = None
        self._line = 1
        self._notes: list[str] = []

    def read(self, tokenizer: Tokenizer | None) -> Fit:
        self._short_section("there is no \\data\\ line near the top")
        self._sizes = self._read_sizes()
        vocabulary = self._read_unigrams()
        for order in range(2, len(self._sizes) + 1):
            self._read_level(order)
        self._expect("\\end\\")
        log10, weights = self._log10, self._weights
        unknown = log10[UNKNOWN]
        for values in (log10, weights):
            values[values <= LOG10_OF_ZERO] = -np.inf
        if unknown < LOG10_OF_ZERO:  # a price, as KenLM sets it, and no zero
            log10[UNKNOWN] = unknown
        log10[START] = -np.inf
        weights[END] = 0
        if log10[END] == 0:
            self._notes.append(
                "this file gives </s> the probability 1, so a sentence can end anywhere at little "
                "cost; KenLM reads it the same way"
            )
        order = max(order for order, size in enumerate(self._sizes, 1) if size)
        trie = self._trie.up_to(order)
        shares = None if self._looks_like_ours else exp10(log10[trie.level(1)])
        tokenizer = tokenizer or recognise(vocabulary, shares)
        backoff = Backoff(trie, log10, weights[: trie.context_count])
        return Fit(Codec(tokenizer, vocabulary), backoff, "arpa", notes=tuple(self._notes))

    def _section(self) -> Iterator[Block]:
        """The blocks up to the next heading."""
        self._heading = None
        for block in self._blocks:
            self._line, self._heading = block.line, block.heading
            if block.heading:
                return
            yield block

    def _short_section(self, problem: str) -> bytes:
        text = b""
        for block in self._section():
            text += block.text
            if len(text) > PREAMBLE_LIMIT:
                raise BadLine(block.line, problem)
        return text

    def _expect(self, heading: str) -> None:
        if self._heading != heading:
            found = self._heading or "the end of the file"
            raise BadLine(self._line, f"expected {heading} but found {found}")

    def _read_sizes(self) -> list[int]:
        self._expect("\\data\\")
        first_line = self._line + 1
        header = self._short_section("the header has no end")
        sizes: list[int] = []
        for line, text in enumerate(header.split(b"\n"), first_line):
            if text.strip():
                size = _SIZE.fullmatch(text.strip())
                if not size or int(size[1]) != len(sizes) + 1:
                    raise BadLine(line, f"expected 'ngram {len(sizes) + 1}=COUNT'")
                sizes.append(int(size[2]))
                if len(sizes) > MAX_ORDER or sum(sizes) > MAX_NODES - FIRST_WORD:
                    raise BadLine(line, f"the limits are order {MAX_ORDER}, {MAX_NODES:,} n-grams")
        if not sizes or not sizes[0]:
            raise BadLine(first_line, "the header lists no unigrams")
        job = f"reading {sum(sizes):,} n-grams"
        require_memory(sum(sizes) * _PEAK_BYTES_AN_NGRAM, job, "prune the model")
        return sizes

    def _entry_blocks(self, order: int) -> Iterator[Block]:
        self._expect(f"\\{order}-grams:")
        first_line = self._line
        for block in self._section():
            lines_read = block.line - first_line
            if lines_read > 2 * self._sizes[order - 1] + 1000:
                raise BadLine(block.line, f"there are more {order}-grams than the header says")
            self._progress("Reading", sum(self._sizes[: order - 1]) + lines_read, sum(self._sizes))
            yield block

    def _check_count(self, order: int, found: int) -> None:
        if found != self._sizes[order - 1]:
            problem = f"the header says {self._sizes[order - 1]:,} {order}-grams, not {found:,}"
            raise BadLine(self._line, problem)

    def _read_unigrams(self) -> Vocabulary:
        parts = [parse_entries(block, 1) for block in self._entry_blocks(1)]
        self._check_count(1, sum(len(part.lines) for part in parts))
        lines = np.concatenate([part.lines for part in parts])
        words = b"".join(part.words.joined() for part in parts)
        try:
            words.decode()
        except UnicodeDecodeError as error:
            raise BadLine(lines[words.count(b" ", 0, error.start)], "it is not UTF-8") from None
        # Here the markers are words like any other, spelled as the file spells them.
        self._listed, listed_ids = Vocabulary.of([_MARKER_SPELLINGS, words])
        listed_ids = listed_ids[len(_MARKER_SPELLINGS.split()) :]
        firsts = distinct(listed_ids.astype(np.int64))[0]
        ids = _ids_of_listed(listed_ids)
        # A common recipe adds a second </s>, and KenLM takes the first.
        is_allowed = ids < FIRST_WORD
        is_allowed[firsts] = True
        require(is_allowed, lines, "this word is listed twice")
        if END not in ids:
            raise BadLine(self._line, "the unigrams do not include </s>")
        if UNKNOWN not in ids:
            self._notes.append("this file has no <unk>, so an unknown word costs -100, as in KenLM")
        if np.count_nonzero(ids[firsts] == UNKNOWN) > 1:
            self._notes.append("<unk> and <UNK> are both the unknown word, as in KenLM")
        log10 = np.concatenate([part.log10 for part in parts])
        weights = np.concatenate([part.weights for part in parts])
        opens_as_ours = ids[:FIRST_WORD].tolist() == [UNKNOWN, START, END]
        self._looks_like_ours = opens_as_ours and bool(log10[START] == LOG10_OF_ZERO)

        level_bounds = bounds_of(
            np.array([len(self._listed) - _LISTED_BEFORE, *self._sizes[1:]])
        ).tolist()
        self._trie = Trie(np.empty(level_bounds[-1], np.int64), level_bounds)
        self._trie.keys[: level_bounds[1]] = unigram_keys(level_bounds[1])
        self._log10 = np.empty(level_bounds[-1], np.float32)
        self._log10[:FIRST_WORD] = _LOG10_OF_AN_UNLISTED_WORD
        self._weights = np.zeros(max(level_bounds[-2], level_bounds[1]), np.float32)
        self._log10[ids[firsts]] = log10[firsts]
        self._weights[ids[firsts]] = weights[firsts]
        names = self._listed.spans.take(np.arange(_LISTED_BEFORE + FIRST_WORD, len(self._listed)))
        return Vocabulary.from_names(names.joined())

    def _parse_level(self, order: int, block: Block) -> tuple[Ints, Ints, Ints, Floats, Floats]:
        entries = parse_entries(block, order)
        listed_ids = self._listed.ids_at(entries.words)
        known = listed_ids >= FIRST_WORD
        if not known.all():
            require(known, np.tile(entries.lines, order), "a word here is not among the unigrams")
        rows = _ids_of_listed(listed_ids).reshape(order, -1).T
        parents = self._trie.find_rows(rows[:, :-1])
        require(parents >= 0, entries.lines, "the words before the last are not listed themselves")
        return parents, rows[:, -1].copy(), entries.lines, entries.log10, entries.weights

    def _read_level(self, order: int) -> None:
        if order > 2:
            self._trie.expect_searches(order - 1, self._sizes[order - 1])
        parts = list(map_shards(partial(self._parse_level, order), self._entry_blocks(order)))
        self._check_count(order, sum(len(part[0]) for part in parts))
        if not self._sizes[order - 1]:
            return
        parents, words, lines, log10, weights = map(np.concatenate, zip(*parts, strict=True))
        keys, permutation = sort_level(parents, words)
        is_new = keys[1:] != keys[:-1]
        if not is_new.all():
            require(is_new, lines.take(permutation[1:]), "this n-gram is listed twice")
        level = self._trie.level(order)
        self._trie.keys[level] = keys
        self._log10[level] = log10.take(permutation)
        if order < self._trie.order:
            self._weights[level] = weights.take(permutation)
