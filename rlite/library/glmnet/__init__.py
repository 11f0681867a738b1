"""R's `glmnet` package."""
