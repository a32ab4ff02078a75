"""The `quoth` command. Modules here import heavy things late, so that --help is instant."""
