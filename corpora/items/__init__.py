"""Forms that a trained model is asked about: ratings, tests and lists of words."""
