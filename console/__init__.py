"""Every way in, each a thin layer over actions."""
