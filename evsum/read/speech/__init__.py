"""Readers of the formats in which recognisers and captioners send speech."""

#: What stands between the times of a cue. Word processors turn its two hyphens into a dash.
ARROW = "(?:--?|[–—])>"
