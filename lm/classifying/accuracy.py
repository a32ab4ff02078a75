"""How often a classifier is right on sentences that it did not learn from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lm.classifying.classifier import Classifier
from lm.classifying.examples import Examples, NoLabelsError
from lm.progress import Progress
from lm.text.text import Text


@dataclass(frozen=True)
class Accuracy:
    overall: float  # the share of the sentences that get their own label
    balanced: float  # the same for each label, averaged
    sentences: int
    labels: int


def label_accuracy(
    text: Text | None, sentences: Iterable[str] | None, by: str | None, progress: Progress
) -> Accuracy | None:
    """None where the text, or the sentences to test on, lack the labels."""
    try:
        training = Examples.of_text(text, by)
        if sentences is not None:
            test = Examples.read([("", sentences)], by)
        else:
            held_out = training.held_out()
            training, test = training.select(~held_out), training.select(held_out)
        if set(test.names).isdisjoint(training.names):
            return None
        found = Classifier(training, progress).classify(test.sentences)
    except NoLabelsError:
        if by is not None:
            raise
        return None
    right = np.array(test.names).take(test.labels) == np.array([one.label for one in found])
    by_label = np.bincount(test.labels, right) / np.bincount(test.labels)
    return Accuracy(float(right.mean()), float(by_label.mean()), len(right), len(by_label))
