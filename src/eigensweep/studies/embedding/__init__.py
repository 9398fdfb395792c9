"""The `embedding` study: manifold embeddings over methods and their settings."""
