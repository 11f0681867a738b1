"""R's `car` package."""
