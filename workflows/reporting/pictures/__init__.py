"""Pictures and tables of what each kind of model has learned."""
