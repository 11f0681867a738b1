"""R's `reshape2` package."""
