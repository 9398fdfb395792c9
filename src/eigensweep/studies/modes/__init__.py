"""The `modes` study: pictures of the eigenvectors of one random graph."""
