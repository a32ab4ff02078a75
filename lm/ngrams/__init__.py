"""The count trie, and the probabilities estimated on it. Everything here works on ids."""
