"""Reads the ledger back as tables, exports and loaded models, and deletes studies."""
