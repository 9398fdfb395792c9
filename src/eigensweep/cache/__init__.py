"""Keys, blocks, costs and the lock: what the rules need to compute only what is missing."""
