"""Readers of the formats in which agencies, news APIs and crawlers send articles."""
