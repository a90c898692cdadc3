"""Where brains live: making, moving, backing up, restoring, repairing and destroying them."""
