"""What a household and its operator are shown."""
