"""Bringing a wiki in from elsewhere, and taking it out: vaults of notes, and older brains."""
