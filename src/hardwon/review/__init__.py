"""The gate and the inbox."""
