"""The errors that lm raises on purpose. Each message is one line, fit to show to a person."""


class LmError(Exception):
    """A request that cannot be met."""


class OptionError(LmError, ValueError):
    """An argument that is out of range, or at odds with another."""


class ModelFileError(LmError):
    """A model or ARPA file that cannot be read."""
