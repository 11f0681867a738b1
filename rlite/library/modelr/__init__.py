"""R's `modelr` package."""
