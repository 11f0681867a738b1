"""R's `methods` package."""
