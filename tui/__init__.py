"""Everything that a person touches: the app, the line REPL, the CLI, and the layer under them."""
