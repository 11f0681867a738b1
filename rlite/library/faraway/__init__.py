"""R's `faraway` package."""
