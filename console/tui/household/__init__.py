"""A household's Board: its cards, browsing, shortlist, timeline and search."""
