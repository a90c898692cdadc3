"""The console: a Textual screen over the actions."""

import os

# Read when Textual is imported. At its default of 60, a key can wait 17 ms for its frame before any work is done.
os.environ.setdefault("TEXTUAL_FPS", "120")
