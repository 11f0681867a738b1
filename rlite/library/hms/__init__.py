"""R's `hms` package."""
