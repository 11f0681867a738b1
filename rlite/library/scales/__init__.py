"""R's `scales` package."""
