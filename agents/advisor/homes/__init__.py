"""Homes as one household has them: its cards, their text and their news."""
