"""The compiled rules of blocks. They work on a `Bench`, and see nothing else."""
