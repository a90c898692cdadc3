"""The language model: what we need of one, why there may be none, and the service that we use."""
