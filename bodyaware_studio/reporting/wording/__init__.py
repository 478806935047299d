"""The sentences and table rows that describe results to users."""
