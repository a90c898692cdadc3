"""The market agent, which learns a place."""
