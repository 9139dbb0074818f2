"""Stems, classes and entropies: facts about paradigms, which no model sees."""
