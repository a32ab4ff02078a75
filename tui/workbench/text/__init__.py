"""Outside text made safe, figures as text, and paths as they are typed."""
