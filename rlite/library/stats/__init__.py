"""R's `stats` package."""
