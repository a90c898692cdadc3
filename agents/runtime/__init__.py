"""What every kind of agent shares: beats, the dream, the guard and the model."""
