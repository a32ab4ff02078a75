"""Every smoothing as the textbook states it, on dictionaries. Slow and obvious."""

import random
from collections import Counter, defaultdict
from functools import cache

BOS, EOS, UNK = "<s>", "</s>", "<unk>"


def random_corpus(seed, sentences=60, words=12):
    """Zipf-like, with a repeated and an empty line."""
    chance = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(words)]
    weights = [1 / rank**1.3 for rank in range(1, words + 1)]
    lines = [
        " ".join(chance.choices(vocabulary, weights, k=chance.randint(1, 9)))
        for _ in range(sentences)
    ]
    return [*lines, lines[0], ""]


class Naive:
    def __init__(self, lines, order, smoothing="kneser-ney", k=1.0, weights=None, prune=(0,)):
        self.order, self.k, self.weights = order, k, weights
        self.prune = [*prune, *[prune[-1]] * order]
        self.counts = Counter()
        for line in lines:
            tokens = (BOS, *line.split(), EOS)
            for stop in range(2, len(tokens) + 1):
                for length in range(1, min(order, stop) + 1):
                    self.counts[tokens[stop - length : stop]] += 1
        self.followers, self.preceders = defaultdict(dict), defaultdict(set)
        for ngram, count in self.counts.items():
            self.followers[ngram[:-1]][ngram[-1]] = count
            self.preceders[ngram[1:]].add(ngram[0])
        self.words = [w for w in self.followers[()] if w == EOS or self.survives((w,))] + [UNK]
        self.method = getattr(self, smoothing.replace("-", "_"))
        self.discounts = cache(self.discounts)

    def survives(self, ngram):
        return ngram == (EOS,) or self.counts[ngram] > self.prune[len(ngram) - 1]

    def probability(self, word, history):
        known = [token if token in (*self.words, BOS) else UNK for token in (*history, word)]
        return self.method(known[-1], tuple(known[-self.order : -1]))

    def line(self, line):
        tokens = (BOS, *line.split(), EOS)
        return [self.probability(tokens[i], tokens[:i]) for i in range(1, len(tokens))]

    def relative(self, word, context):
        seen = self.followers.get(context)
        return seen.get(word, 0) / sum(seen.values()) if seen else None

    def mle(self, word, context):
        found = self.relative(word, context)
        return self.mle(word, context[1:]) if found is None else found

    def add_k(self, word, context):
        seen = self.followers.get(context, {})
        return (seen.get(word, 0) + self.k) / (sum(seen.values()) + self.k * len(self.words))

    def padded(self, context):
        """A context for each order from 1. The sentence start is as long as any order needs."""
        return [context[max(0, len(context) - length) :] for length in range(self.order)]

    def stupid_backoff(self, word, context):
        for steps, shorter in enumerate(reversed(self.padded(context))):
            if found := self.relative(word, shorter):
                return 0.4**steps * found
        return 0.0

    def interpolated(self, word, context):
        estimates = [1 / len(self.words), *(self.relative(word, c) for c in self.padded(context))]
        weights = [0] * (self.order + 1 - len(self.weights)) + list(self.weights)
        defined = [(w, p) for w, p in zip(weights, estimates, strict=True) if p is not None]
        return sum(w * p for w, p in defined) / sum(w for w, _ in defined)

    def lower(self, word, context):
        return self.method(word, context[1:]) if context else 1 / len(self.words)

    def witten_bell(self, word, context):
        seen = self.followers.get(context)
        if not seen:
            return self.lower(word, context)
        kept = {w: count for w, count in seen.items() if self.survives((*context, w))}
        total = sum(seen.values()) + len(seen)
        return (
            kept.get(word, 0) + (total - sum(kept.values())) * self.lower(word, context)
        ) / total

    def adjusted(self, ngram):
        is_raw = len(ngram) == self.order or ngram[0] == BOS
        return self.counts[ngram] if is_raw else len(self.preceders[ngram])

    def discounts(self, length):
        t = Counter(self.adjusted(ngram) for ngram in self.counts if len(ngram) == length)
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            found = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return found
        return [0.5, 1, 1.5]

    def kneser_ney(self, word, context):
        seen = {w: self.adjusted((*context, w)) for w in self.followers.get(context, {})}
        if not seen:
            return self.lower(word, context)
        discounts = self.discounts(len(context) + 1)
        kept = {
            w: count - discounts[min(count, 3) - 1]
            for w, count in seen.items()
            if self.survives((*context, w))
        }
        total = sum(seen.values())
        return (
            kept.get(word, 0) + (total - sum(kept.values())) * self.lower(word, context)
        ) / total
