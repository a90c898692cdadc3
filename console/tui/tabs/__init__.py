"""One module for each tab, imported when it is first shown."""
