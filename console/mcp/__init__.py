"""`homezero mcp`: the agents as tools for an MCP client."""
