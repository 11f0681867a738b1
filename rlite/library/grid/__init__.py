"""R's `grid` package."""
