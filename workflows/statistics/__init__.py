"""Estimates, intervals and contrasts that every workflow shares."""
