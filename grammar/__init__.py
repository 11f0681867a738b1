"""The grammar of R, as data."""
