"""R's `utils` package."""
