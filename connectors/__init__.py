"""The outside world as typed records. Imports none of HomeZero's other packages."""
