"""What a caller may do to any agent. Every way in goes through these."""
