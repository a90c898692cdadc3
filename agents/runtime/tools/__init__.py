"""The tools that every kind's model has: for the wiki, its events and its yearnings."""
