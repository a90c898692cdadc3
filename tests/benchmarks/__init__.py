"""Benchmarks, outside the test suite. `python3 run.py bench [NAME…]` runs them."""
