"""A report as a document, and its rendering to one HTML page."""
