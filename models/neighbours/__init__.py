"""A baseline that scores a form by its edit distance to the training forms."""
