"""The wug test: models inflect words that they never saw, and are compared with people."""
