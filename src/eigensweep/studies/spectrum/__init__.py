"""The spectrum of a cloud, a mesh or a network."""
