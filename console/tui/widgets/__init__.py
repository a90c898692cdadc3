"""What every tab is built from. Each draws only the lines that are on screen."""
