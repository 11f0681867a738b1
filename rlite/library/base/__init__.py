"""R's `base` package."""
