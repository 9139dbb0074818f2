"""Rules learned by minimal generalisation, after Albright & Hayes (2003)."""
