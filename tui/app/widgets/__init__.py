"""The three panes and their parts."""
