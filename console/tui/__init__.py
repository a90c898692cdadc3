"""The console: a Textual screen over the actions."""
