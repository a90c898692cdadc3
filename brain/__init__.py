"""One mind: a wiki, yearnings, skills and events in one database. It knows nothing of homes."""
