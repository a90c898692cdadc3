"""The console over SSH: one child process, on a terminal of its own, for each connection."""
