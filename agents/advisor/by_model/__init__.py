"""The model's half of an advisor's beats. Each gives None where code must do the work instead."""
