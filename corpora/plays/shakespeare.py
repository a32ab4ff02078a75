"""The catalog's plays, which build_hook/ writes into the package, ready to use.

A file has three parts between blank lines: JSON about the play, its sentences, and its lines.
The last two are rows of what the text opens, its speaker, and the text with a bar at each line end.
"""

import json

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from corpora.batches import Batches, as_document, batch_of, with_line_ends
from corpora.reading import Reading
from corpora.report import Dropped

_COLUMNS = {"opens": pa.uint8(), "speaker": pa.string(), "text": pa.string()}


def read_shakespeare(reading: Reading) -> Batches:
    heading, sentences, lines = b"".join(reading.chunks()).split(b"\n\n")
    about = json.loads(heading)
    by_line = reading.options.split == "lines" or reading.options.layout == "items"
    reading.report.detect("layout", "a play")
    for dropped in about["dropped"]:
        reading.report.include(Dropped(**dropped))
    table = csv.read_csv(
        pa.BufferReader(lines if by_line else sentences),
        csv.ReadOptions(use_threads=False, column_names=list(_COLUMNS)),
        csv.ParseOptions(delimiter="\t", quote_char=False),
        csv.ConvertOptions(column_types=_COLUMNS),
    )
    opens, speakers, text = (column.combine_chunks() for column in table.columns)
    text = pc.replace_substring(text, "|", "\n")
    titles = pa.repeat(about["title"], len(text))
    return as_document(
        [with_line_ends(batch_of(text, opens.to_numpy(), speaker=speakers, play=titles))]
    )
