"""R's `glue` package."""
