"""R's `dplyr` package."""
