"""The parts of the report that a study of many languages adds."""
