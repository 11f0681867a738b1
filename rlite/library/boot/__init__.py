"""R's `boot` package."""
