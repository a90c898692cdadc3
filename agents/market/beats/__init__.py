"""The market's beats and jobs."""
