"""The household's pages: HTML over the same actions as every other way in."""
