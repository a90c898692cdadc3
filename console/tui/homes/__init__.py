"""Homes and markets on screen: the table, the map, a home's prices, and a market's figures."""
