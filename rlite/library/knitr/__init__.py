"""R's `knitr` package."""
