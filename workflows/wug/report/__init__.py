"""The report of a wug study."""
