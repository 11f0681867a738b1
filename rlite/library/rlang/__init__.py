"""R's `rlang` package."""
