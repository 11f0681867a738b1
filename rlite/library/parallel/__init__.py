"""R's `parallel` package."""
