"""What a tab can show. Each view is one file, or one of a few small ones in a file."""
