"""The pages of an advisor's wiki."""
