"""What a home is worth by earlier sales, and what it will probably sell for.

Pure functions; docs/estimates.md has the method.
"""
