"""The arrays that the block kernels work on, and the small functions that read and write them."""
