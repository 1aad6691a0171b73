"""The walking engine: every member is visited, as the child of the member without its last entry."""
