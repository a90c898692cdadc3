"""The HTTP API: a thin layer over actions, behind bearer tokens."""
