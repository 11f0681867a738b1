"""R's `readxl` package."""
