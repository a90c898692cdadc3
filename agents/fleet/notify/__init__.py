"""Telling people through Apprise: a household its news, and the operator what is wrong."""
