"""R's `tibble` package."""
