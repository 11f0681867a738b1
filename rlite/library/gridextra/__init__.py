"""R's `gridExtra` package."""
