"""Keeping a household's board true as the market and their search change."""
