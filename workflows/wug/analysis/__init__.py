"""What a wug study computes from its stored answers and models."""
