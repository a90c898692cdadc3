"""One mind: a wiki, yearnings, skills and events in one database. Knows nothing of homes, models or screens."""
