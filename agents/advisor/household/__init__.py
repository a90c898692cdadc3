"""What a household has said and done: its signals, search, votes and notes."""
