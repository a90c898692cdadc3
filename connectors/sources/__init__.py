"""The sources. `registry` declares them, and loads httpx and pydantic, so `status` avoids it."""
