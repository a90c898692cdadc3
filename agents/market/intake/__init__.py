"""Storing what a market is told, and deriving its homes from the observations that still stand.

`agents.market.ingest` is the way in. `storing` has the steps in order.
"""
