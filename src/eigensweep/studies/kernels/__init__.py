"""The `kernels` study: forest kernels and distances over β."""
