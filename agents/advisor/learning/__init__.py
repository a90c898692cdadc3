"""What an advisor writes down from its household's signals."""
