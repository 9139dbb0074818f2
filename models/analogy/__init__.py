"""Inflection by analogy with similar words."""
