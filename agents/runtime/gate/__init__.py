"""The gate that everything passes which a model writes for people."""
