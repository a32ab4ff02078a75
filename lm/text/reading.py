"""Sentences to a `Text`: find the distinct chunks shard by shard, then tokenize each one once."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lm import spill
from lm.arrays import BLOCK, Ints, blocks, spread
from lm.memory import require_memory
from lm.options import TOKENIZERS, check_choice
from lm.parallel import map_shards
from lm.progress import Progress, silent
from lm.text.batches import Batch, batches, from_arrow, pack
from lm.text.capitals import Capitals
from lm.text.codec import Codec, sentence_bounds, token_runs
from lm.text.habits import with_abbreviations, with_habits
from lm.text.labels import Labels
from lm.text.spans import LINE_END
from lm.text.structure import PARAGRAPH, Structure
from lm.text.text import Text
from lm.text.tokenizers import BY_NAME, Tokenizer, choose_by_script
from lm.text.vocabulary import END, FIRST_WORD, Numbering, Vocabulary, unwrapped, with_unknown

_CHUNKS_IN_A_SHARD = 20_000
_CHUNKS_TO_TELL_THE_SCRIPT = 2_000
_BYTES_TO_TOKENIZE_A_CHUNK = 330
_BYTES_TO_TOKENIZE_A_BYTE = 10
_BYTES_TO_JOIN_A_LABEL = 8


class Scan(NamedTuple):
    """One batch of sentences, as ids of its own distinct chunks."""

    chunks: Vocabulary
    ids: Ints
    labels: dict[str, tuple[list[str], Ints]]
    structure: Structure
    notes: list[str]


def read_text(
    sentences: Iterable[str],
    tokenizer: str = "auto",
    *,
    progress: Progress = silent,
    executor: Executor | None = None,
    memo: Path | None = None,
) -> Text:
    """Tokenizes a corpus. `memo` names a file in which Okt keeps finished work, to resume from."""
    check_choice("tokenizer", tokenizer, TOKENIZERS)
    is_verbatim = tokenizer != "auto" and BY_NAME[tokenizer].verbatim
    if hasattr(sentences, "map_batches"):  # it runs a function wherever it reads each batch
        scans = sentences.map_batches(partial(scan_arrow, is_verbatim))
    else:
        scans = map_shards(partial(scan_shard, is_verbatim), batches(sentences), executor)
    chunked = _read_chunks(scans, progress)
    if is_verbatim:
        return chunked
    chunks = chunked.codec.vocabulary
    if tokenizer == "auto":
        sample = chunked.ids[:: 1 + len(chunked.ids) // _CHUNKS_TO_TELL_THE_SCRIPT]
        chosen = choose_by_script(chunks.spans.take(sample).joined().decode(errors="replace"))
    else:
        chosen = BY_NAME[tokenizer]

    job = f"tokenizing {len(chunks):,} distinct words"
    needed = _BYTES_TO_TOKENIZE_A_CHUNK * len(chunks) + _BYTES_TO_TOKENIZE_A_BYTE * len(chunks.blob)
    require_memory(needed, job, "allow more, or use less text")
    text = _expand(chunked, chosen, list(_tokenize(chosen, chunks, progress, executor, memo)))
    filled = spill.computed(len(text), np.bool_, lambda block: text.lengths(block) > 1)
    return text if filled.all() else text.select(filled)


def scan_arrow(is_verbatim: bool, batch: Any) -> Scan:
    return scan_shard(is_verbatim, from_arrow(batch))


def scan_shard(is_verbatim: bool, batch: Batch) -> Scan:
    buffer, notes = batch.buffer, []
    if is_verbatim:  # text that was tokenized for another toolkit may spell out its markers
        bare = unwrapped(buffer)
        if len(bare) < len(buffer):
            notes.append("took the <s> and </s> around lines for the sentences' starts and ends")
        buffer = with_unknown(bare)
        if len(buffer) < len(bare):
            notes.append("took <unk> for the unknown word")
    chunks, ids = Vocabulary.of([buffer])
    return Scan(chunks, ids, batch.labels, _structure_of(batch, ids), notes)


def _structure_of(batch: Batch, ids: Ints) -> Structure:
    line_ends = None
    if batch.line_ends is not None and len(batch.line_ends[0]):
        sentences, chunks_so_far = batch.line_ends
        bounds = sentence_bounds(ids)
        line_ends = np.zeros(len(ids), np.bool_)
        line_ends[np.minimum(bounds[sentences] + chunks_so_far, bounds[sentences + 1] - 1) - 1] = 1
        line_ends &= ids != END
    opens = None if batch.opens is None or (batch.opens == PARAGRAPH).all() else batch.opens
    return Structure.of(int(np.count_nonzero(ids == END)), len(ids), opens, line_ends)


def _read_chunks(scanned: Iterable[Scan], progress: Progress) -> Text:
    """The text with each chunk as a token."""
    numbering, columns, structures, notes = Numbering(), [], [], set()
    total = 0
    for scan in scanned:
        numbering.add(scan.chunks, scan.ids)
        columns.append(scan.labels)
        structures.append(scan.structure)
        notes.update(scan.notes)
        total += len(scan.ids)
        progress("Reading", total, None)
    chunks, ids = numbering.finish()
    sizes = [len(structure.opens) for structure in structures]
    labelled = sum(sizes) * max(map(len, columns), default=0)
    require_memory(_BYTES_TO_JOIN_A_LABEL * labelled, "keeping this text's labels")
    return Text(
        Codec(BY_NAME["whitespace"], chunks),
        ids,
        Labels.concatenate(columns, sizes),
        Structure.concatenate(structures),
        tuple(sorted(notes)),
    )


def _in_shards(chunks: Vocabulary) -> Iterator[list[str]]:
    """As strings, which take too much memory to make all at once. A marker's is empty."""
    for block in blocks(0, len(chunks), _CHUNKS_IN_A_SHARD):
        words = chunks.spans.take(np.arange(max(block.start, FIRST_WORD), block.stop)).joined()
        markers = [""] * FIRST_WORD if block.start == 0 else []
        yield markers + words.decode(errors="replace").split(" ")[:-1]


def tokenize_shard(tokenizer: str, chunks: list[str]) -> bytes:
    return pack(BY_NAME[tokenizer].tokenize(chunks))


def _tokenize(
    tokenizer: Tokenizer,
    chunks: Vocabulary,
    progress: Progress,
    executor: Executor | None,
    memo: Path | None,
) -> Iterator[bytes]:
    """Packed lines: one for each chunk, with its tokens."""
    finished = 0

    def report(stage: str, done: int, total: int | None) -> None:
        """From one shard's progress to the whole's."""
        size = min(_CHUNKS_IN_A_SHARD, len(chunks) - finished)
        progress("Tokenizing", finished + (size * done // total if total else 0), len(chunks))

    if executor:
        results = map_shards(partial(tokenize_shard, tokenizer.name), _in_shards(chunks), executor)
    else:
        results = (pack(tokenizer.tokenize(shard, memo, report)) for shard in _in_shards(chunks))
    for lines in results:
        finished = min(finished + _CHUNKS_IN_A_SHARD, len(chunks))
        progress("Tokenizing", finished, len(chunks))
        yield lines


def _expand(chunked: Text, tokenizer: Tokenizer, tokenized: list[bytes]) -> Text:
    """Puts each chunk's tokens in its place."""
    numbering = Numbering()
    for lines in tokenized:
        numbering.add(*Vocabulary.of([lines]))
    vocabulary, chunk_tokens = numbering.finish()
    capitals, chunk_cases = Capitals.of_chunks(
        chain.from_iterable(_in_shards(chunked.codec.vocabulary)),
        (line for lines in tokenized for line in lines.decode().split(LINE_END)[:-1]),
    )
    starts, lengths = token_runs(chunk_tokens)
    has_lines = "line_ends" in chunked.structure.arrays

    def expand(block: slice) -> tuple[Ints, ...]:
        sizes = lengths.take(chunked.ids[block])
        places = spread(starts.take(chunked.ids[block]), sizes)
        ids, line_ends = chunk_tokens.take(places), np.zeros(len(places) * has_lines, np.uint8)
        if has_lines:  # one that ended after a chunk ends after that chunk's last token
            lasts = sizes.cumsum().compress(chunked.structure.line_ends[block]) - 1
            line_ends[lasts.compress(lasts >= 0)] = 1
            line_ends[ids == END] = 0
        return ids, chunk_cases.take(places), line_ends

    spools = [spill.Spool(dtype) for dtype in (np.int32, np.uint8, np.bool_)]
    for pieces in map_shards(expand, blocks(0, len(chunked.ids), BLOCK)):
        for spool, piece in zip(spools, pieces, strict=True):
            spool.append(piece)
    ids, cases, line_ends = (spool.whole() for spool in spools)
    opens = chunked.structure.opens
    structure = Structure.of(len(opens), len(ids), opens, line_ends if has_lines else None)
    codec = with_abbreviations(Codec(tokenizer, vocabulary, capitals), ids, cases, structure)
    codec = with_habits(codec, ids, cases, structure)
    return Text(codec, ids, chunked.labels, structure, cases=cases)
