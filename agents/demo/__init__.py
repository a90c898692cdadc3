"""The demo: real Ames sales replayed on their own clock, with simulated households."""
