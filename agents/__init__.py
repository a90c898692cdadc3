"""The agents and the fleet that runs them. Only `agents.api` is public; every other name is internal."""
