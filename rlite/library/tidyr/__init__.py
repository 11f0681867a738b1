"""R's `tidyr` package."""
