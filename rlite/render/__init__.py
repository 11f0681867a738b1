"""Display lists to pictures. It knows no R values."""
