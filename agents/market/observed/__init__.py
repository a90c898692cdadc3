"""What a market was told: the log of its imports, and what each of them said of each home."""
