"""Trains: one trial as a job, a whole study, or one model without a workspace."""
