"""What every layer needs to run: compiled kernels, long jobs, the memory limit and argument checks."""
