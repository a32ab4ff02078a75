"""What a sentence may begin: the values of a batch's `opens` column."""

NOTHING = 0  # It goes on from the sentence before.
PARAGRAPH = 1  # or a stanza, an item, or one more message from the same sender
TURN = 2  # that answers another speaker's
CONVERSATION = 3  # or a scene: a turn that answers nobody
DOCUMENT = 4
