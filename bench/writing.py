"""Generation beside markovify, and chat beside cobe."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator
from functools import partial

import lm
from bench import inputs
from bench.inputs import count_words
from bench.measure import Row, duration, medians, seconds, versus

_MESSAGES = 200
_FUNCTION_WORDS = 150  # the commonest words of a corpus; any other is a content word


def english() -> Iterator[Row]:
    yield from _generation("Shakespeare", inputs.bard(), inputs.shakespeare())
    yield from _chat("Shakespeare", inputs.shakespeare(), with_cobe=True)


def korean() -> Iterator[Row]:
    tokenized = inputs.review_tokens().training
    same_tokens = lm.train(tokenized, tokenizer="whitespace")
    yield from _generation("reviews, the same tokens", same_tokens, tokenized)
    yield from _generation(
        "reviews, morphemes against words", inputs.review_model(), inputs.reviews()
    )
    yield from _chat("reviews", inputs.reviews(), with_cobe=False)


def _generation(name: str, model: lm.Model, lines: list[str]) -> Iterator[Row]:
    import markovify

    peer = markovify.Text(None, parsed_sentences=[line.split() for line in lines]).compile()
    written: dict[str, list[str]] = {}

    def ours() -> None:
        written["ours"] = [line.text for line in model.generate(20_000, allow_copies=True)]

    def theirs() -> None:
        written["theirs"] = [" ".join(peer.chain.walk()) for _ in range(20_000)]

    times = medians(ours, theirs)
    each = [
        time * 1e6 / count_words(written[who]) for time, who in zip(times, written, strict=True)
    ]
    yield versus(
        f"Generate 1M words, copies allowed: {name}", each[0], "markovify, compiled", each[1]
    )

    def their_new_one() -> None:
        while not peer.make_sentence():
            pass

    many, few = medians(lambda: model.generate(1000), lambda: [their_new_one() for _ in range(100)])
    yield versus(f"Generate 1,000 new sentences: {name}", many, "markovify", few * 10)
    one, other = medians(model.generate, their_new_one, runs=101)
    yield versus(f"Generate one new sentence: {name}", one, "markovify", other)
    sentences = model.generate(1000, seed=0)
    copies, repeats = sum(bool(s.copied) for s in sentences), 1000 - len(set(sentences))
    yield Row(f"Of 1,000 new sentences: {name}", f"{copies} marked copied, {repeats} repeats")


def _words(text: str) -> list[str]:
    return re.findall(r"\w[\w']*", text.lower().replace("’", "'"))


def _chat(name: str, lines: list[str], with_cobe: bool) -> Iterator[Row]:
    counts = Counter(word for line in lines for word in _words(line))
    function_words = {word for word, _ in counts.most_common(_FUNCTION_WORDS)}
    spread_out = lines[:: len(lines) // (_MESSAGES + 40)]
    messages = [line for line in spread_out if _content(line, function_words)][:_MESSAGES]
    held_out = set(messages)
    model = lm.train([line for line in lines if line not in held_out])
    chat = model.chat(seed=0)
    chat.reply(messages[-1])
    times, relevant = [], 0
    for message in messages:
        replies: list[lm.Sentence] = []
        times.append(seconds(lambda: replies.append(chat.reply(message))))  # noqa: B023
        wanted = _content(message, function_words)
        relevant += bool(wanted & _content(replies[0].text, function_words))
    yield Row(f"Chat replies that hold a content word: {name}", f"{relevant / len(messages):.1%}")
    if not with_cobe:
        yield Row(f"Chat reply: {name}", duration(statistics.median(times)))
        return
    from cobe.brain import Brain

    brain = Brain("cobe.db")
    brain.start_batch_learning()
    for line in lines[::10]:  # it answers for a fixed time, however much it knows
        brain.learn(line)
    brain.stop_batch_learning()
    theirs = statistics.median(seconds(partial(brain.reply, message)) for message in messages[:5])
    yield versus(f"Chat reply: {name}", statistics.median(times), "cobe", theirs)


def _content(text: str, function_words: set[str]) -> set[str]:
    """In Korean, the nouns, verbs and adjectives of two syllables or more, as Okt tags them."""
    if not re.search("[가-힣]", text):
        return set(_words(text)) - function_words
    kinds = ("Noun", "Verb", "Adjective")
    return {word for word, tag in lm.tag(text) if tag in kinds and len(word) > 1} - function_words
