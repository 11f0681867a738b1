"""R's `readr` package."""
