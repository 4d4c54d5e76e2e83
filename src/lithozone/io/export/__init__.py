"""Writing tables, tops and logs."""
