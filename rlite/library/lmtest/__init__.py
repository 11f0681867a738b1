"""R's `lmtest` package."""
