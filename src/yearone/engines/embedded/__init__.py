"""The embedded engine: threads on this machine, with the shuffle on its disk."""
