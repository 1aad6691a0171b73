"""The merging engine: prefixes with the same future are counted once. See docs/counting.md."""
