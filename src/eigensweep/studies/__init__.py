"""Config models, cache keys and the kinds of study."""
