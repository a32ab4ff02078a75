"""Sentences to a `Text`: find the distinct chunks shard by shard, then tokenize each one once."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np

from lm.arrays import Ints, blocks
from lm.keytable import distinct
from lm.memory import require_memory
from lm.options import TOKENIZERS, check_choice
from lm.parallel import map_shards
from lm.progress import Progress, silent
from lm.text.batches import Batch, batches, pack
from lm.text.capitals import Capitals
from lm.text.codec import Codec, chunk_texts, sentence_bounds, token_places
from lm.text.habits import with_abbreviations, with_habits
from lm.text.labels import Labels
from lm.text.spans import Spans
from lm.text.structure import PARAGRAPH, Structure
from lm.text.text import Text
from lm.text.tokenizers import BY_NAME, Tokenizer, choose_by_script
from lm.text.vocabulary import END, Vocabulary, unwrapped, with_unknown

_CHUNKS_IN_A_SHARD = 20_000
_CHUNKS_TO_TELL_THE_SCRIPT = 2_000
_BYTES_A_CHUNK_TO_FINISH_READING = 12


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
    notes: set[str] = set()
    source = batches(sentences)
    if tokenizer != "auto" and BY_NAME[tokenizer].verbatim:
        source = (_with_markers_read(batch, notes) for batch in source)
    chunks, chunk_ids, labels, structure = _read_chunks(source, progress, executor)
    if tokenizer == "auto":
        sample = chunk_ids[:: 1 + len(chunk_ids) // _CHUNKS_TO_TELL_THE_SCRIPT]
        chosen = choose_by_script(chunks.spans.take(sample).joined().decode(errors="replace"))
    else:
        chosen = BY_NAME[tokenizer]
    if chosen.verbatim:
        return Text(Codec(chosen, chunks), chunk_ids, labels, structure, tuple(sorted(notes)))

    texts = chunk_texts(chunks)
    tokenized = _tokenize(chosen, texts, progress, executor, memo)
    vocabulary, chunk_tokens = Vocabulary.of([pack(tokenized)])
    capitals, chunk_cases = Capitals.of_chunks(texts, tokenized)
    ids, cases = _expand(chunk_ids, chunk_tokens, chunk_cases)
    structure = _by_token(structure, chunk_ids, chunk_tokens, ids)
    codec = with_abbreviations(Codec(chosen, vocabulary, capitals), ids, cases, structure)
    codec = with_habits(codec, ids, cases, structure)
    text = Text(codec, ids, labels, structure, cases=cases)
    filled = np.diff(text.bounds) > 1
    return text if filled.all() else text.select(filled)


def _with_markers_read(batch: Batch, notes: set[str]) -> Batch:
    """Text that was tokenized for another toolkit may spell out that one's markers."""
    bare = unwrapped(batch.buffer)
    if len(bare) < len(batch.buffer):
        notes.add("took the <s> and </s> around lines for the sentences' starts and ends")
    buffer = with_unknown(bare)
    if len(buffer) < len(bare):
        notes.add("took <unk> for the unknown word")
    return batch._replace(buffer=buffer)


def scan_shard(buffer: bytes) -> tuple[bytes, Ints]:
    """The distinct chunks of a buffer, and the buffer as indices into them."""
    spans = Spans.of(buffer)
    firsts, indices = distinct(spans.fingerprints())
    return spans.take(firsts).joined(), indices


def _read_chunks(
    source: Iterable[Batch], progress: Progress, executor: Executor | None
) -> tuple[Vocabulary, Ints, Labels, Structure]:
    read: list[Batch] = []

    def buffers() -> Iterator[bytes]:
        for batch in source:
            read.append(batch._replace(buffer=b""))
            yield batch.buffer

    blobs, shards, total = [], [], 0
    for blob, indices in map_shards(scan_shard, buffers(), executor):
        blobs.append(blob)
        shards.append(indices)
        total += len(indices)
        progress("Reading", total, None)
        require_memory(_BYTES_A_CHUNK_TO_FINISH_READING * total, "reading this text")
    chunks, new_ids = Vocabulary.of(blobs)
    chunk_ids = np.empty(total, np.int32)
    structures = []
    filled = first = 0
    for indices, batch in zip(shards, read, strict=True):
        target = chunk_ids[filled : filled + len(indices)]
        target[:] = new_ids[first:].take(indices)
        structures.append(_by_chunk(batch, target))
        filled += len(indices)
        first += int(indices.max(initial=-1)) + 1
    sizes = [len(structure.opens) for structure in structures]
    labels = Labels.concatenate([batch.labels for batch in read], sizes)
    return chunks, chunk_ids, labels, Structure.concatenate(structures)


def _by_chunk(batch: Batch, chunk_ids: Ints) -> Structure:
    line_ends = None
    if batch.line_ends is not None and len(batch.line_ends[0]):
        sentences, chunks_so_far = batch.line_ends
        bounds = sentence_bounds(chunk_ids)
        line_ends = np.zeros(len(chunk_ids), np.bool_)
        line_ends[np.minimum(bounds[sentences] + chunks_so_far, bounds[sentences + 1] - 1) - 1] = 1
        line_ends &= chunk_ids != END
    opens = None if batch.opens is None or (batch.opens == PARAGRAPH).all() else batch.opens
    return Structure.of(int(np.count_nonzero(chunk_ids == END)), len(chunk_ids), opens, line_ends)


def _by_token(structure: Structure, chunk_ids: Ints, chunk_tokens: Ints, ids: Ints) -> Structure:
    """A line that ended after a chunk ends after that chunk's last token."""
    line_ends = None
    if "line_ends" in structure.arrays:
        lengths = np.diff(sentence_bounds(chunk_tokens)) - 1
        lengths[END] = 1
        line_ends = np.zeros(len(ids), np.bool_)
        line_ends[lengths.take(chunk_ids).cumsum().compress(structure.line_ends) - 1] = True
        line_ends &= ids != END
    return Structure.of(len(structure.opens), len(ids), structure.opens, line_ends)


def tokenize_shard(tokenizer: str, chunks: list[str]) -> list[str]:
    return BY_NAME[tokenizer].tokenize(chunks)


def _tokenize(
    tokenizer: Tokenizer,
    chunks: list[str],
    progress: Progress,
    executor: Executor | None,
    memo: Path | None,
) -> list[str]:
    tokenized: list[str] = []

    def report(stage: str, done: int, total: int | None) -> None:
        """From one shard's progress to the whole's."""
        size = min(_CHUNKS_IN_A_SHARD, len(chunks) - len(tokenized))
        progress("Tokenizing", len(tokenized) + (size * done // total if total else 0), len(chunks))

    shards = (chunks[block] for block in blocks(0, len(chunks), _CHUNKS_IN_A_SHARD))
    if executor:
        results = map_shards(partial(tokenize_shard, tokenizer.name), shards, executor)
    else:
        results = (tokenizer.tokenize(shard, memo, report) for shard in shards)
    for result in results:
        tokenized += result
        progress("Tokenizing", len(tokenized), len(chunks))
    return tokenized


def _expand(chunk_ids: Ints, chunk_tokens: Ints, chunk_cases: Ints) -> tuple[Ints, Ints]:
    """The ids and the cases of the chunks' tokens."""

    def expand_block(block: slice) -> tuple[Ints, Ints]:
        places = token_places(chunk_ids[block], chunk_tokens)
        return chunk_tokens.take(places), chunk_cases.take(places)

    ids, cases = zip(
        *map_shards(expand_block, blocks(0, len(chunk_ids) or 1, 1 << 20)), strict=True
    )
    return np.concatenate(ids), np.concatenate(cases)
