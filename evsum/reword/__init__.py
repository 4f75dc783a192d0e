"""Wording that is not the source's own: headlines, translations and rewrites. All of it is optional."""
