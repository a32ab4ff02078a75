"""The headless layer under the app, the line REPL and the CLI. It loads no UI library."""
