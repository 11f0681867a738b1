"""R's `MASS` package."""
