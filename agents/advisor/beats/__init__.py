"""The advisor's beats and jobs."""
