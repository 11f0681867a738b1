"""R's `splines` package."""
