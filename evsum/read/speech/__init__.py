"""Readers of the formats in which recognisers and captioners send speech."""
