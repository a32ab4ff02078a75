import gzip

import pytest

import corpora
import lm


@pytest.fixture(scope="session")
def foxes():
    return lm.train(["Red fox runs", "Red hen runs"], order=3)


@pytest.fixture(scope="session")
def bard_lines():
    return list(corpora.load("shakespeare"))


@pytest.fixture(scope="session")
def bard():
    return lm.train(corpora.load("shakespeare"))


@pytest.fixture(scope="session")
def romeo():
    return lm.train(corpora.load("romeo"))


@pytest.fixture(scope="session")
def reviews():
    return lm.train(corpora.load("reviews"))


@pytest.fixture(scope="session")
def reviews_2017(shared_data):
    packed = (shared_data / "reviews" / "tokens-2017.txt.gz").read_bytes()
    return gzip.decompress(packed).decode().split("\n")[:-1]
