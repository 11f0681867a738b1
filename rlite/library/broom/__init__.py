"""R's `broom` package."""
