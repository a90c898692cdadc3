"""What agents publish, and the only thing that passes between two of them."""
