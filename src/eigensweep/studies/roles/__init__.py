"""The `roles` study: GraphWave on one graph."""
