"""Decides a voice's capitals from the case of each token that it wrote."""

from dataclasses import replace

import numpy as np

from lm.arrays import Ints, blocks, blocks_of_runs
from lm.text.capitals import CAPITALISED, LOWER
from lm.text.codec import Codec, sentence_bounds
from lm.text.structure import NOTHING, Structure
from lm.text.tokenizers import JOINER
from lm.text.vocabulary import UNKNOWN

_TOKENS_IN_A_BLOCK = 1 << 18
_USES_TO_PROVE_AN_ABBREVIATION = 3


def with_abbreviations(codec: Codec, ids: Ints, cases: Ints, structure: Structure) -> Codec:
    """Knowing the words that mostly have a full stop after them in mid-sentence.

    Where a reader split the text into sentences, these are that reader's own abbreviations, and
    one use proves it. An item may hold several sentences, so there it takes a few.
    """
    size, full_stop = len(codec.vocabulary), codec.vocabulary.ids_of([JOINER + "."])[0]
    if full_stop == UNKNOWN:
        return codec
    counts, capitalised = np.zeros((2, size), np.int64)
    for block in blocks(0, len(ids), _TOKENS_IN_A_BLOCK):
        tokens = ids[block]
        np.add.at(counts, tokens, 1)
        np.add.at(capitalised, tokens[cases[block] != LOWER], 1)
    mostly_lower, stopped = 2 * capitalised < counts, np.zeros(size, np.int64)
    for block in blocks(0, len(ids), _TOKENS_IN_A_BLOCK):
        places = block.start + (ids[block] == full_stop).nonzero()[0]
        places = places.compress(codec.is_word.take(ids.take(places + 1)))
        # A capital on a word that mostly has none shows that a sentence did end.
        ends = (cases.take(places + 1) != LOWER) & mostly_lower.take(ids.take(places + 1))
        np.add.at(stopped, ids.take(places.compress(~ends) - 1), 1)
    was_split = (structure.opens == NOTHING).any()
    is_proved = stopped >= (1 if was_split else _USES_TO_PROVE_AN_ABBREVIATION)
    chosen = (is_proved & (2 * stopped > counts)).nonzero()[0].tolist()
    words = filter(str.islower, (codec.vocabulary.tokens[token] for token in chosen))
    return codec.with_capitals(replace(codec.capitals, abbreviations=" ".join(words).encode()))


def with_habits(codec: Codec, ids: Ints, cases: Ints, structure: Structure) -> Codec:
    """The codec with the capitals that these sentences show. It still knows every other form."""
    vocabulary, form_tokens = codec.vocabulary, codec.form_index.tokens
    counts = np.zeros(len(vocabulary), np.int64)
    uses, votes = np.zeros((2, len(form_tokens)), np.int32)
    openings = np.zeros(4 * len(vocabulary), np.int64)
    may_open = ~codec.is_word & ~codec.holds_any(",;@#/&")
    bounds = sentence_bounds(ids)
    for block in blocks_of_runs(bounds, _TOKENS_IN_A_BLOCK):
        tokens, token_cases = ids[block], cases[block]
        np.add.at(counts, tokens, 1)
        before, after_stops = _tokens_before(codec, tokens)

        places, entries = codec.form_index.find(tokens, token_cases)
        merely_opens = may_open.take(before.take(places)) | structure.line_ends[block][places - 1]
        merely_opens &= token_cases.take(places) == CAPITALISED
        uses += np.bincount(entries, minlength=len(uses))
        votes += np.bincount(entries.compress(~merely_opens), minlength=len(uses))

        sentences = slice(*bounds.searchsorted([block.start, block.stop]))
        starts = bounds[sentences] - block.start
        after_stops = np.append(after_stops, starts.compress(structure.opens[sentences] == NOTHING))
        for first_column, places in (0, starts), (2, after_stops):
            places = places.compress(token_cases.take(places) <= CAPITALISED)
            cells = 4 * tokens.take(places) + first_column + token_cases.take(places)
            np.add.at(openings, cells, 1)

    capitals = replace(codec.capitals, uses=uses, votes=votes).elected(vocabulary, counts)
    is_ordinary = codec.count_characters(str.islower) > 0
    is_ordinary[form_tokens.compress(capitals.usual)] = False
    capitals = replace(capitals, openings=openings.reshape(-1, 4)[is_ordinary].sum(axis=0))
    if not capitals.opens_lines:  # then a capital is meant wherever it stands
        return codec.with_capitals(replace(capitals, votes=uses).elected(vocabulary, counts))
    # A word of which these sentences tell nothing stays as the whole text has it.
    telling_uses = counts - np.bincount(form_tokens, uses - votes, len(counts))
    inherited = codec.capitals.usual & (telling_uses.take(form_tokens) == 0)
    return codec.with_capitals(replace(capitals, usual=capitals.usual | inherited))


def _tokens_before(codec: Codec, ids: Ints) -> tuple[Ints, Ints]:
    """The token before each, passing over an abbreviation's dot, and the places after a stop."""
    before = np.roll(ids, 1)  # END comes round to the front
    after_stops = codec.is_stop.take(before).nonzero()[0]
    is_abbreviated = codec.is_abbreviation.take(before.take(after_stops - 1))
    after_dots = after_stops.compress(is_abbreviated)
    before[after_dots] = before.take(after_dots - 1)
    return before, after_stops.compress(~is_abbreviated)
