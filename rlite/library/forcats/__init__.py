"""R's `forcats` package."""
