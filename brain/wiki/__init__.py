"""Pages and what is derived from them: links, claims, search, lint and the index."""
