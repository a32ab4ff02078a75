"""The index of the text: where a phrase occurs, and how much of a sentence is copied."""
