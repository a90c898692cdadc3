"""The advisor, which learns one household's search."""
