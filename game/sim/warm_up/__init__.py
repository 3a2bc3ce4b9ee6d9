"""Small scenes that make each group of kernels compile, or load from the cache."""
