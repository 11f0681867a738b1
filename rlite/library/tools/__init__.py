"""R's `tools` package."""
