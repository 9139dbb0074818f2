"""What the phonotactics study computes from its stored trials."""
