"""Code's side of the conversation with a household."""
