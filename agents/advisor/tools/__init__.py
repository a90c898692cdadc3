"""The tools of an advisor's model. They know the market from the board alone."""
