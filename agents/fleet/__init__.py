"""All agents together: registry, queue, workers, schedule, spend and status."""
