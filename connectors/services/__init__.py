"""How each outside service is spoken to. A source in `connectors.sources` decides what to ask."""
