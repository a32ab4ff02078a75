"""Which model is wanted, and how it is opened, held and measured."""
