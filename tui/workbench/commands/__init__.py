"""The one table of slash commands, behind the prompt, the palette, the line REPL and help."""
