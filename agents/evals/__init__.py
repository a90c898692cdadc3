"""`homezero eval`: short scenarios, run through the real beats and scored by code on the wiki that results."""
