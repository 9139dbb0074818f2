"""One interactive page of a trained model. Python computes all that it shows."""
