"""What the models that inflect words share: an alphabet, alignments and an interface."""
