"""A random graph on a domain, its continuous limit, and the errors between them."""
