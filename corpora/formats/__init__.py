"""The formats of datasets, a file each: a rule that recognises it, and where its forms are."""
