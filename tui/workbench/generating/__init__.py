"""The lines, replies, scenes and poems that the models write."""
