"""A release's tables: declaring them, building them, and the gate to their public twins."""
