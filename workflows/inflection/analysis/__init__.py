"""What the inflection study computes from its stored trials."""
