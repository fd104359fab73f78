"""The settings, and the catalogue of sources that they describe."""
