"""Speed targets, measured beside the peers. Run ``python -m benchmarks --help``."""
