"""How a market stores what it is told.

`log` lists the imports, and `observations` holds what each said of each home. All else is derived
from the observations that still stand, so any import can be taken back. `agents.market.ingest` is
the way in.
"""
