"""The line REPL: on prompt_toolkit at a terminal, and plain lines anywhere else."""
