"""Turns a study file into trials: its datasets, sweeps, searches and ids."""
