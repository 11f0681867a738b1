"""R's `compiler` package."""
