"""R's `leaps` package."""
